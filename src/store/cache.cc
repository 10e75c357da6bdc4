#include "store/cache.h"

#include <atomic>
#include <cmath>
#include <utility>

namespace firth {
namespace {

constexpr std::uint32_t kDueToMerge = 1 << 30;

// A cache's capacity is a sixteenth of a home's memory, or this much. Copies for distant intents
// may fill it, and so may copies that no intent names, but the two together only one and a half
// times.
constexpr std::size_t kLeastCacheBytes = std::size_t{1} << 25;

// What to add to a row's dirty steps, to bring it a `share` of the way to its merge.
std::uint32_t dirty_increment(double share) {
  return static_cast<std::uint32_t>(std::ceil(std::min(share, 1.0) * kDueToMerge));
}

}  // namespace

Cache::Cache(const TableOptions& table, Layout layout, const MergeSchedule& schedule)
    : format_(format_of(table)),
      row_bytes_(format_.bytes()),
      layout_(layout),
      schedule_(schedule),
      placement_(schedule.policy().placement),
      replicated_(placement_ == Placement::kReplicate),
      capacity_(std::max(layout.rows_per_home(table.rows) / 16,
                         kLeastCacheBytes / (padded<float>(table.width) * sizeof(float)))),
      steps_per_use_(std::clamp<std::size_t>(table.steps_per_use, 1, schedule.policy().steps)),
      entries_(table.rows),
      rows_(table.rows, table.width, replicated_ ? Backing::kReserved : Backing::kAsUsed),
      bases_(allocate_pages(table.rows * row_bytes_, Backing::kAsUsed)),
      in_lru_(table.rows),
      requests_(layout.ranks()) {
  if (!replicated_) return;
  dirty_steps_.resize(round_up(table.rows, Slice::kRun));
  for (Key key = 0; key < table.rows; ++key) {
    entries_[key].slot = key;
    copies_.push_back({key});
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
  return copies_[*slot].exclusive ? Presence::kRelocated : Presence::kReplica;
}

// Adds to each row's dirty steps. Racing threads may lose an addition, which only delays a merge;
// they never make a changed row look unchanged.
void Cache::touch(std::span<const std::uint32_t> slots) {
  const std::uint32_t step =
      dirty_increment(static_cast<double>(steps_per_use_) / schedule_.steps());
  std::uint32_t* const dirty_steps = dirty_steps_.data();
  for (const std::uint32_t slot : slots) __builtin_prefetch(dirty_steps + slot);
  for (const std::uint32_t slot : slots) {
    const std::atomic_ref dirty(dirty_steps[slot]);
    dirty.store(std::min(dirty.load(std::memory_order_relaxed) + step, kDueToMerge),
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

void Cache::request(Key key, std::vector<Key>& list) {
  if (entries_[key].requested != 0) return;
  list.push_back(key);
  ++requested_;
  entries_[key].requested = 1;
}

std::uint32_t Cache::allocate(Key key) {
  if (free_slots_.empty()) {
    free_slots_.push_back(static_cast<std::uint32_t>(copies_.size()));
    copies_.emplace_back();
    dirty_steps_.resize(round_up(copies_.size(), Slice::kRun));
  }
  const std::uint32_t slot = entries_[key].slot = free_slots_.back();
  free_slots_.pop_back();
  copies_[slot] = {key};
  if (entries_[key].intents == 0) evictable_.push_back(key);
  return slot;
}

void Cache::pin(std::span<const Key> keys, bool fetch) {
  for (const Key key : keys) {
    const std::uint32_t slot = entries_[key].slot;
    if (slot == kNoSlot) {
      if (fetch) request(key, requests_[layout_.home(key)].leased);
    } else if (!std::exchange(copies_[slot].pinned, true)) {
      pinned_.push_back(key);
      dirty_steps_[slot] = std::max(dirty_steps_[slot], 1U);
    }
  }
}

void Cache::unpin() {
  for (const Key key : pinned_) copies_[entries_[key].slot].pinned = false;
  if (!replicated_) evictable_.insert(evictable_.end(), pinned_.begin(), pinned_.end());
  pinned_.clear();
}

void Cache::begin_intent(std::span<const Key> keys) {
  prefetch_entries(keys);
  for (const Key key : keys) {
    ++entries_[key].intents;
    if (entries_[key].slot == kNoSlot) request(key, requests_[layout_.home(key)].intended);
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

bool Cache::is_full() const { return slots_in_use() >= lru_.size() + capacity_; }

std::uint64_t Cache::dirty_bytes() const {
  return row_bytes_ * (dirty_steps_.size() - std::ranges::count(dirty_steps_, 0));
}

bool Cache::is_needed(Key key) const {
  const Copy& copy = copies_[entries_[key].slot];
  if (replicated_ || copy.pinned) return true;
  return entries_[key].intents > 0 && (copy.exclusive || placement_ == Placement::kAdaptive);
}

void Cache::evict(Key key, Requests& requests) {
  const std::uint32_t slot = std::exchange(entries_[key].slot, kNoSlot);
  if (std::exchange(dirty_steps_[slot], 0) != 0)
    serialize_row(format_, rows_[slot].data(), base(slot), requests.changes.add(key, row_bytes_));
  requests.leaving.push_back(key);
  free_slots_.push_back(slot);
}

void Cache::evict_rows() {
  const auto is_unused = [this](Key key) { return find(key) && !is_needed(key); };
  const bool replicas_stay =
      placement_ == Placement::kAdaptive && schedule_.policy().is_stretched();
  std::erase_if(evictable_, [&](Key key) {
    if (!is_unused(key)) return true;
    if (placement_ == Placement::kStatic || (presence(key) == Presence::kReplica && !replicas_stay))
      return false;
    if (!in_lru_[key]) lru_.push_back(key);
    in_lru_[key] = true;
    return true;
  });
  const auto is_over = [&] {
    return lru_.size() > capacity_ ||
           (!lru_.empty() && slots_in_use() > evictable_.size() + capacity_ + capacity_ / 2);
  };
  for (; is_over(); lru_.pop_front()) {
    in_lru_[lru_.front()] = false;
    evictable_.push_back(lru_.front());
  }
  for (std::size_t i = 0; i < evictable_.size(); ++i) {
    if (i + kRowsAhead < evictable_.size()) prefetch(evictable_[i + kRowsAhead]);
    if (is_unused(evictable_[i])) evict(evictable_[i], requests_[layout_.home(evictable_[i])]);
  }
  evictable_.clear();
}

// Under a stretched schedule, runs of keys age at different rates. Nearly all rows change in the
// first scan of a long run, and would otherwise all come due in the same one ever after.
void Cache::find_due_rows(Slice slice) {
  const std::uint32_t even = slice.flush ? kDueToMerge : dirty_increment(1 / schedule_.staleness());
  const bool staggered = !slice.flush && schedule_.policy().is_stretched();
  const auto age_of = [&](Key key) -> std::uint32_t {
    if (!slice.contains(key)) return 0;
    return staggered ? even / 4 * 3 + even / 512 * (Slice::phase_of(key) % 256) : even;
  };
  const bool same_in_run = replicated_ || (!staggered && slice.width == Slice::kPhases);
  for (std::uint32_t first = 0; first < dirty_steps_.size(); first += Slice::kRun) {
    std::uint32_t* const run = &dirty_steps_[first];
    std::uint32_t all = 0;
    if (same_in_run) {
      const std::uint32_t age = age_of(first);
      if (age == 0) continue;
      for (std::size_t i = 0; i < Slice::kRun; ++i) all |= run[i] += run[i] == 0 ? 0 : age;
    } else {
      for (std::size_t i = 0; i < Slice::kRun; ++i)
        all |= run[i] += run[i] == 0 ? 0 : age_of(copies_[first + i].key);
    }
    if (all < kDueToMerge) continue;
    for (std::uint32_t slot = first; slot < first + Slice::kRun; ++slot) {
      if (dirty_steps_[slot] >= kDueToMerge && slice.contains(copies_[slot].key)) mark_due(slot);
    }
  }
}

void Cache::mark_due(std::uint32_t slot) {
  Copy& copy = copies_[slot];
  dirty_steps_[slot] = 1;
  copy.due = !copy.exclusive;
  if (copy.due) requests_[layout_.home(copy.key)].due.push_back(copy.key);
}

void Cache::write_requests(std::span<Writer> homes, Slice slice) {
  evict_rows();
  find_due_rows(slice);
  requested_ = 0;
  for (std::size_t home = 0; home < homes.size(); ++home) {
    Requests& requests = requests_[home];
    for (const auto* keys : {&requests.leased, &requests.intended}) {
      for (const Key key : *keys) entries_[key].requested = 0;
    }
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
    if (!is_needed(keys[i])) {
      evict(keys[i], requests);
      continue;
    }
    const std::uint32_t slot = entries_[keys[i]].slot;
    std::uint32_t& dirty = dirty_steps_[slot];
    if (dirty != 0)
      take_change(format_, rows_[slot].data(), base(slot),
                  requests.changes.add(keys[i], row_bytes_));
    // Steps since `mark_due` count toward the next merge, or overlap would lengthen every period.
    dirty = std::exchange(copies_[slot].due, false) ? dirty - 1 : 0;
    copies_[slot].exclusive = false;
    if (placement_ == Placement::kRelocate) evictable_.push_back(keys[i]);
  }
  requests.changes.send(answer);
  send_and_clear(answer, requests.leaving);
}

// What workers have added to a copy since it sent its change stays on top of the merged row.
void Cache::read_rows(Reader& message) {
  for (const bool exclusive : {false, true}) {
    const auto keys = message.list<Key>();
    prefetch_entries(keys);
    const char* serialized = message.list<char>().data();
    for (std::size_t i = 0; i < keys.size(); ++i, serialized += row_bytes_) {
      if (i + kRowsAhead < keys.size()) prefetch(keys[i + kRowsAhead]);
      const std::uint32_t held = entries_[keys[i]].slot;
      const std::uint32_t slot = held == kNoSlot ? allocate(keys[i]) : held;
      if (dirty_steps_[slot] == 0) {
        deserialize_row(format_, serialized, rows_[slot].data());
      } else {
        rebase_row(format_, base(slot), serialized, rows_[slot].data());
      }
      std::memcpy(base(slot), serialized, row_bytes_);
      copies_[slot].exclusive = exclusive;
      if (!exclusive && placement_ == Placement::kRelocate) evictable_.push_back(keys[i]);
    }
  }
}

}  // namespace firth
