#include "store/cache.h"

#include <atomic>
#include <bit>
#include <utility>

namespace firth {
namespace {

constexpr std::uint16_t kDueToMerge = 1 << 14;
// `dirty_steps_` is scanned in runs this long, which vectorise.
constexpr std::size_t kScanRun = 32;

constexpr std::size_t kRoundsPerGrowth = 256;

// Relocated rows that no intent names may take a sixteenth of a home's memory, or this much.
constexpr std::size_t kLeastLruBytes = std::size_t{1} << 25;

}  // namespace

Cache::Cache(const TableOptions& table, Layout layout, Policy policy)
    : format_(format_of(table)),
      row_bytes_(format_.bytes()),
      layout_(layout),
      policy_(policy),
      replicated_(policy.placement == Placement::kReplicate),
      lru_capacity_(std::max(layout.rows_per_home(table.rows) / 16,
                             kLeastLruBytes / (padded<float>(table.width) * sizeof(float)))),
      steps_per_use_(std::clamp<std::size_t>(table.steps_per_use, 1, policy.steps)),
      entries_(table.rows),
      rows_(table.rows, table.width, replicated_ ? Backing::kReserved : Backing::kAsUsed),
      bases_(allocate_pages(table.rows * row_bytes_, Backing::kAsUsed)),
      in_lru_(table.rows),
      requests_(layout.ranks()) {
  if (!replicated_) return;
  dirty_steps_.resize(round_up(table.rows, kScanRun));
  for (Key key = 0; key < table.rows; ++key) {
    entries_[key].slot = key;
    copies_.push_back({key, Status::kShared});
    if (!table.initial) continue;
    table.initial(key, rows_[key]);
    serialize_row(format_, rows_[key].data(), nullptr, base(key));
    deserialize_row(format_, base(key), rows_[key].data());
  }
}

std::pair<std::span<const std::uint32_t>, std::size_t> Cache::find(
    std::span<const Key> keys, std::vector<std::uint32_t>& slot_buffer) const {
  if (replicated_) return {keys, 0};
  slot_buffer.resize(keys.size());
  prefetch_entries(keys);
  std::ranges::transform(keys, slot_buffer.begin(), [this](Key key) { return entries_[key].slot; });
  return {slot_buffer, std::ranges::count(slot_buffer, kNoSlot)};
}

std::optional<std::uint32_t> Cache::find(Key key) const {
  return entries_[key].slot == kNoSlot ? std::nullopt : std::optional(entries_[key].slot);
}

Presence Cache::presence(Key key) const {
  const auto slot = find(key);
  if (!slot) return Presence::kAbsent;
  return copies_[*slot].status == Status::kExclusive ? Presence::kRelocated : Presence::kReplica;
}

// Rows move fast at first, and ranks must agree on where to. Later their changes are mostly noise,
// which can wait.
std::uint16_t Cache::dirty_increment(std::size_t part, std::size_t limit) const {
  const std::size_t growth =
      std::clamp(rounds_, kRoundsPerGrowth, policy_.max_growth * kRoundsPerGrowth);
  return static_cast<std::uint16_t>(
      divide_up(kDueToMerge * part * kRoundsPerGrowth, limit * growth));
}

// Adds to each row's dirty steps. Racing threads may lose an addition, which only delays a merge;
// they never make a changed row look unchanged.
void Cache::touch(std::span<const std::uint32_t> slots) {
  const std::size_t step = dirty_increment(steps_per_use_, policy_.steps);
  std::uint16_t* const dirty_steps = dirty_steps_.data();
  for (const std::uint32_t slot : slots) __builtin_prefetch(dirty_steps + slot);
  for (const std::uint32_t slot : slots) {
    const std::atomic_ref dirty(dirty_steps[slot]);
    dirty.store(std::min<std::size_t>(dirty.load(std::memory_order_relaxed) + step, kDueToMerge),
                std::memory_order_relaxed);
  }
}

void Cache::prefetch_entries(std::span<const Key> keys) const {
  for (const Key key : keys) __builtin_prefetch(&entries_[key]);
}

void Cache::prefetch(Key key) {
  const std::uint32_t slot = entries_[key].slot;
  if (slot == kNoSlot) return;
  prefetch_bytes(rows_[slot].data(), rows_[slot].size_bytes());
  prefetch_bytes(base(slot), row_bytes_ + kCacheLine - 1);
  __builtin_prefetch(&copies_[slot]);
  __builtin_prefetch(&dirty_steps_[slot]);
}

void Cache::allocate(Key key) {
  if (free_slots_.empty()) {
    free_slots_.push_back(static_cast<std::uint32_t>(copies_.size()));
    copies_.emplace_back();
    dirty_steps_.resize(round_up(copies_.size(), kScanRun));
  }
  entries_[key].slot = free_slots_.back();
  free_slots_.pop_back();
  copies_[entries_[key].slot] = {key};
  requested_.push_back(key);
}

void Cache::release(Key key) {
  free_slots_.push_back(entries_[key].slot);
  entries_[key].slot = kNoSlot;
}

void Cache::pin(std::span<const Key> keys) {
  for (const Key key : keys) {
    if (entries_[key].slot == kNoSlot) {
      allocate(key);
      requests_[layout_.home(key)].leased.push_back(key);
    }
    const std::uint32_t slot = entries_[key].slot;
    if (std::exchange(copies_[slot].pinned, true)) continue;
    pinned_.push_back(key);
    dirty_steps_[slot] = std::max<std::uint16_t>(dirty_steps_[slot], 1);
  }
}

void Cache::begin_intent(std::span<const Key> keys) {
  prefetch_entries(keys);
  for (const Key key : keys) {
    ++entries_[key].intents;
    if (entries_[key].slot != kNoSlot) continue;
    allocate(key);
    requests_[layout_.home(key)].intended.push_back(key);
  }
}

void Cache::end_intent(std::span<const Key> keys) {
  prefetch_entries(keys);
  std::size_t count = evictable_.size();
  evictable_.resize(count + keys.size());
  for (const Key key : keys) {
    evictable_[count] = key;
    count += --entries_[key].intents == 0 ? 1 : 0;
  }
  evictable_.resize(count);
}

bool Cache::is_needed(Key key) const {
  const Copy& copy = copies_[entries_[key].slot];
  if (replicated_ || copy.pinned || copy.status == Status::kRequested) return true;
  return entries_[key].intents > 0 &&
         (copy.status == Status::kExclusive || policy_.placement == Placement::kAdaptive);
}

void Cache::send_change(Key key, Requests& requests) {
  const std::uint32_t slot = entries_[key].slot;
  if (std::exchange(dirty_steps_[slot], 0) != 0)
    serialize_row(format_, rows_[slot].data(), base(slot), requests.changes.add(key, row_bytes_));
}

void Cache::evict(Key key, Requests& requests) {
  send_change(key, requests);
  requests.leaving.push_back(key);
  release(key);
}

void Cache::evict_rows() {
  const auto is_unused = [this](Key key) { return find(key) && !is_needed(key); };
  std::erase_if(evictable_, [&](Key key) {
    if (!is_unused(key)) return true;
    if (presence(key) == Presence::kReplica || policy_.placement == Placement::kStatic)
      return false;
    if (!in_lru_[key]) lru_.push_back(key);
    in_lru_[key] = true;
    return true;
  });
  for (; lru_.size() > lru_capacity_; lru_.pop_front()) {
    in_lru_[lru_.front()] = false;
    evictable_.push_back(lru_.front());
  }
  for (std::size_t i = 0; i < evictable_.size(); ++i) {
    if (i + kRowsAhead < evictable_.size()) prefetch(evictable_[i + kRowsAhead]);
    if (is_unused(evictable_[i])) evict(evictable_[i], requests_[layout_.home(evictable_[i])]);
  }
  evictable_.clear();
}

void Cache::find_due_rows(bool flush) {
  const auto age = flush ? kDueToMerge : dirty_increment(1, policy_.staleness);
  for (std::size_t first = 0; first < dirty_steps_.size(); first += kScanRun) {
    std::uint16_t* const run = &dirty_steps_[first];
    std::uint16_t all = 0;
    for (std::size_t i = 0; i < kScanRun; ++i) all |= run[i] += run[i] == 0 ? 0 : age;
    if (all < kDueToMerge) continue;
    std::uint32_t due = 0;
    for (std::size_t i = 0; i < kScanRun; ++i) due |= (run[i] >= kDueToMerge ? 1U : 0U) << i;
    for (; due != 0; due &= due - 1) {
      const auto slot = static_cast<std::uint32_t>(first + std::countr_zero(due));
      dirty_steps_[slot] = 1;
      if (!replicated_ && copies_[slot].status != Status::kShared) continue;
      const Key key = replicated_ ? slot : copies_[slot].key;
      requests_[layout_.home(key)].due.push_back(key);
    }
  }
}

void Cache::write_requests(std::span<Writer> homes, bool flush) {
  evict_rows();
  find_due_rows(flush);
  for (std::size_t home = 0; home < homes.size(); ++home) {
    Requests& requests = requests_[home];
    requests.changes.send(homes[home]);
    for (auto* keys : {&requests.leaving, &requests.leased, &requests.intended, &requests.due})
      send_and_clear(homes[home], *keys);
  }
}

void Cache::answer_recalls(std::size_t home, Reader& recalls, Writer& answer) {
  Requests& requests = requests_[home];
  const auto keys = recalls.list<Key>();
  prefetch_entries(keys);
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (i + kRowsAhead < keys.size()) prefetch(keys[i + kRowsAhead]);
    if (is_needed(keys[i])) {
      send_change(keys[i], requests);
      copies_[entries_[keys[i]].slot].status = Status::kShared;
      if (policy_.placement == Placement::kRelocate) evictable_.push_back(keys[i]);
    } else {
      evict(keys[i], requests);
    }
  }
  requests.changes.send(answer);
  send_and_clear(answer, requests.leaving);
}

void Cache::read_rows(Reader& message) {
  for (const Status status : {Status::kShared, Status::kExclusive}) {
    const auto keys = message.list<Key>();
    prefetch_entries(keys);
    const char* serialized = message.list<char>().data();
    for (std::size_t i = 0; i < keys.size(); ++i, serialized += row_bytes_) {
      if (i + kRowsAhead < keys.size()) prefetch(keys[i + kRowsAhead]);
      const std::uint32_t slot = entries_[keys[i]].slot;
      std::memcpy(base(slot), serialized, row_bytes_);
      deserialize_row(format_, serialized, rows_[slot].data());
      copies_[slot].status = status;
      dirty_steps_[slot] = 0;
      if (status == Status::kShared && policy_.placement == Placement::kRelocate)
        evictable_.push_back(keys[i]);
    }
  }
}

void Cache::end_round() {
  ++rounds_;
  for (const Key key : requested_) {
    if (copies_[entries_[key].slot].status == Status::kRequested)
      release(key);  // Another rank has it.
  }
  requested_.clear();
  for (const Key key : pinned_) copies_[entries_[key].slot].pinned = false;
  if (!replicated_) evictable_.insert(evictable_.end(), pinned_.begin(), pinned_.end());
  pinned_.clear();
}

}  // namespace firth
