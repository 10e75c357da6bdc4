#include "store/home.h"

#include <bit>
#include <utility>

namespace firth {

Home::Home(const TableOptions& table, Layout layout, std::size_t rank,
           const MergeSchedule& schedule)
    : format_(format_of(table)),
      damped_(table.merge == Merge::kDamped),
      layout_(layout),
      schedule_(schedule),
      placement_(schedule.policy().placement),
      words_(divide_up(layout.ranks(), 64)),
      rows_(layout.rows_per_home(table.rows), table.width),
      holders_(rows_.rows() * words_),
      records_(rows_.rows()),
      outboxes_(layout.ranks()),
      scratch_(1, table.width) {
  for (std::uint32_t index = 0; index < rows_.rows(); ++index) {
    const std::uint64_t key = layout.key(rank, index);
    if (table.initial && key < table.rows) table.initial(static_cast<Key>(key), rows_[index]);
    if (placement_ != Placement::kReplicate) continue;
    for (std::size_t holder = 0; holder < layout.ranks(); ++holder) flip(holder, index);
  }
}

std::span<const Key> Home::read_keys(Reader& message) {
  const auto keys = message.list<Key>();
  for (const Key key : keys) {
    __builtin_prefetch(&records_[layout_.index(key)]);
    __builtin_prefetch(holders(layout_.index(key)).data());
  }
  return keys;
}

Home::Item& Home::item_of(Key key) {
  const std::uint32_t index = layout_.index(key);
  Record& record = records_[index];
  if (record.item == kNone) {
    record.item = static_cast<std::uint32_t>(items_.size());
    items_.push_back({key, index});
  }
  return items_[record.item];
}

void Home::add_event(Item& item, Event event) {
  const auto number = static_cast<std::uint32_t>(events_.size());
  (item.last == kNone ? item.first : events_[item.last].next) = number;
  item.last = number;
  events_.push_back(event);
}

void Home::list_holders(std::uint32_t index) {
  ranks_.clear();
  for (std::size_t word = 0; word < words_; ++word) {
    for (std::uint64_t bits = holders(index)[word]; bits != 0; bits &= bits - 1)
      ranks_.push_back(64 * word + std::countr_zero(bits));
  }
}

void Home::read_changes(std::size_t rank, Reader& message) {
  const auto keys = read_keys(message);
  const char* const serialized = message.list<char>().data();
  for (std::size_t i = 0; i < keys.size(); ++i)
    add_event(item_of(keys[i]),
              {.kind = Event::Kind::kChange, .data = serialized + i * format_.bytes()});
  for (const Key key : read_keys(message)) {
    Item& item = item_of(key);
    flip(rank, item.index);
    records_[item.index].exclusive = false;
    item.changed = true;  // A last remaining holder must learn that its copy is exclusive.
  }
}

void Home::read_requests(std::size_t rank, Reader& message) {
  read_changes(rank, message);
  for (const Event::Kind kind : {Event::Kind::kLease, Event::Kind::kIntent}) {
    for (const Key key : read_keys(message)) {
      Item& item = item_of(key);
      add_event(item, {.kind = kind, .rank = static_cast<std::uint32_t>(rank)});
      item.recalled |= records_[item.index].exclusive;
    }
  }
  for (const Key key : read_keys(message)) item_of(key).recalled = true;
  read_operations(static_cast<std::uint32_t>(rank), message);
}

void Home::read_operations(std::uint32_t rank, Reader& message) {
  const auto operations = message.list<Operation>();
  const auto keys = message.list<Key>();
  const float* values = message.list<float>().data();
  std::size_t pulled = 0;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    Item& item = item_of(keys[i]);
    add_event(item, {Event::Kind::kOperation, operations[i], rank, values, pulled});
    const bool pull = operations[i] == Operation::kPull;
    if (pull) {
      pulled += rows_.width();
    } else {
      values += rows_.width();
    }
    // A rank sees its own changes, and a set replaces those of all the ranks.
    item.recalled |= holds(rank, item.index) || operations[i] == Operation::kSet ||
                     (pull && records_[item.index].exclusive);
  }
  outboxes_[rank].pulled.resize(pulled);
}

void Home::write_recalls(std::span<Writer> ranks, Slice slice) {
  for (; !stale_rows_.empty() &&
         (slice.ends_flush() || stale_rows_.front().first <= schedule_.scans());
       stale_rows_.pop_front()) {
    const Key key = stale_rows_.front().second;
    if (records_[layout_.index(key)].stale) item_of(key).recalled = true;
  }
  for (Item& item : items_) {
    item.recalled |= slice.flush;
    if (!item.recalled) continue;
    // A recalled copy is no longer exclusive, until its holder is sent the row again.
    item.changed |= std::exchange(records_[item.index].exclusive, false);
    list_holders(item.index);
    for (const std::uint32_t rank : ranks_) outboxes_[rank].recalls.push_back(item.key);
  }
  for (std::size_t rank = 0; rank < ranks.size(); ++rank)
    send_and_clear(ranks[rank], outboxes_[rank].recalls);
}

void Home::update(Item& item) {
  const std::span<float> row = rows_[item.index];
  changes_.clear();
  for (std::uint32_t at = item.first; at != kNone; at = events_[at].next) {
    if (events_[at].kind == Event::Kind::kChange)
      changes_.push_back(static_cast<const char*>(events_[at].data));
  }
  if (!changes_.empty()) {
    merge_changes(format_, changes_, damped_, row.data(), scratch_.data());
    item.changed = true;
  }
  for (std::uint32_t at = item.first; at != kNone; at = events_[at].next) {
    const Event& event = events_[at];
    if (event.kind != Event::Kind::kOperation) continue;
    apply(event.operation, row, static_cast<const float*>(event.data),
          outboxes_[event.rank].pulled.data() + event.result);
    item.changed |= event.operation != Operation::kPull;
  }
}

void Home::send_to_holders(const Item& item, Traffic& traffic) {
  Record& record = records_[item.index];
  list_holders(item.index);
  std::size_t holders = ranks_.size();
  const bool stale = holders > 0 && (item.changed || record.stale);
  // One less, since workers are a round further on by the time that a merged row arrives.
  const auto wait = static_cast<double>(schedule_.policy().staleness - 1);
  if (stale && !item.recalled && !record.stale)
    stale_rows_.emplace_back(schedule_.scans() + wait, item.key);
  record.stale = stale && !item.recalled;
  if (!stale || !item.recalled) ranks_.clear();

  std::size_t newcomers = 0;
  for (std::uint32_t at = item.first; at != kNone; at = events_[at].next) {
    const Event& event = events_[at];
    const bool may_share = placement_ != Placement::kRelocate || holders == 0;
    if (event.kind == Event::Kind::kLease || (event.kind == Event::Kind::kIntent && may_share)) {
      flip(event.rank, item.index);
      ranks_.push_back(event.rank);
      ++holders;
      ++newcomers;
    }
  }
  if (ranks_.empty()) return;
  record.exclusive = holders == 1;
  if (placement_ != Placement::kStatic) {
    if (record.exclusive) traffic.relocations += newcomers;
    if (!record.exclusive && placement_ == Placement::kAdaptive) traffic.replicas += newcomers;
  }

  const auto append = [&](std::uint32_t rank) {
    Outbox& outbox = outboxes_[rank];
    return (record.exclusive ? outbox.exclusive : outbox.shared).add(item.key, format_.bytes());
  };
  char* const serialized = append(ranks_.front());
  serialize_row(format_, rows_[item.index].data(), nullptr, serialized);
  for (const std::uint32_t rank : std::span(ranks_).subspan(1))
    std::memcpy(append(rank), serialized, format_.bytes());
}

void Home::write_rows(std::span<Writer> ranks, Traffic& traffic) {
  for (std::size_t i = 0; i < items_.size(); ++i) {
    if (i + kRowsAhead < items_.size()) {
      const std::span<float> row = rows_[items_[i + kRowsAhead].index];
      prefetch_bytes(row.data(), row.size_bytes());
      __builtin_prefetch(holders(items_[i + kRowsAhead].index).data());
      __builtin_prefetch(&records_[items_[i + kRowsAhead].index]);
    }
    update(items_[i]);
    send_to_holders(items_[i], traffic);
    records_[items_[i].index].item = kNone;
  }
  items_.clear();
  events_.clear();
  for (std::size_t rank = 0; rank < ranks.size(); ++rank) {
    outboxes_[rank].shared.send(ranks[rank]);
    outboxes_[rank].exclusive.send(ranks[rank]);
    send_and_clear(ranks[rank], outboxes_[rank].pulled);
  }
}

}  // namespace firth
