#include "topics/distributed_counts.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace firth {

// Rows of cells in a message, for keys that both ends know.
class DistributedCounts::Rows {
 public:
  // Has room for `most` cells. `end_row` keeps the first so many.
  Cell* begin_row(std::size_t most) {
    if (cells_.size() < used_ + most) cells_.resize(2 * (used_ + most));
    return cells_.data() + used_;
  }
  void end_row(std::size_t length) {
    lengths_.push_back(static_cast<std::uint16_t>(length));
    used_ += length;
  }
  void write(Writer& message) const { message.list(lengths_).list(std::span(cells_).first(used_)); }

  template <class Visit>
  static void read(Reader& message, Visit visit) {
    const auto lengths = message.list<std::uint16_t>();
    const Cell* cells = message.list<Cell>().data();
    for (const std::size_t length : lengths)
      visit(std::span(std::exchange(cells, cells + length), length));
  }

 private:
  std::vector<std::uint16_t> lengths_;
  std::vector<Cell> cells_;
  std::size_t used_ = 0;
};

DistributedCounts::DistributedCounts(const Group& group, std::span<const std::uint64_t> sums,
                                     std::size_t width, PollInterval interval)
    : comm_(group, std::move(interval)), width_(width), scratch_(width), merged_(width + 1) {
  CountTable::check_sums(sums);
  // A row costs its cells, and as much as a few more for being there at all.
  const auto cost = [&](std::uint64_t sum) { return 4 + std::min<std::uint64_t>(sum, width) / 4; };
  const std::uint64_t all =
      std::transform_reduce(sums.begin(), sums.end(), std::uint64_t{0}, std::plus(), cost);
  std::uint64_t key = 0;
  std::uint64_t spent = 0;
  for (std::size_t rank = 0; rank < comm_.size(); ++rank) {
    const std::uint64_t first = key;
    while (spent < even_part(all, rank, comm_.size()).last) spent += cost(sums[key++]);
    homes_.push_back({first, key});
  }
  rows_.resize(own().size());
}

void DistributedCounts::plan_pull(std::vector<Id> keys, std::vector<Id> slots,
                                  std::vector<std::uint64_t> growth) {
  std::vector<Writer> lists(comm_.size());
  for (std::size_t home = 0; home < lists.size(); ++home) {
    lists[home].list(std::span(std::ranges::lower_bound(keys, homes_[home].first),
                               std::ranges::lower_bound(keys, homes_[home].last)));
  }
  RowSet& row_set =
      row_sets_.emplace_back(RowSet{std::move(keys), std::move(slots), std::move(growth)});
  for (const std::string& list : comm_.all_to_all(lists))
    row_set.pulled_by.push_back(Reader(list).vector<Id>());
}

std::vector<DistributedCounts::Cell>& DistributedCounts::next_row(std::span<const Id>& keys) {
  const auto row = [&](std::size_t i) {
    return &rows_[keys[std::min(i, keys.size() - 1)] - own().first];
  };
  __builtin_prefetch(row(2 * kRowsAhead));
  prefetch_bytes(row(kRowsAhead)->data(), 2 * kCacheLine);
  std::vector<Cell>& first = *row(0);
  keys = keys.subspan(1);
  return first;
}

void DistributedCounts::pull(std::size_t number, bool sparse, CountTable& table) {
  RowSet& row_set = row_sets_[number];
  std::vector<Writer> messages(comm_.size());
  for (std::size_t rank = 0; rank < messages.size(); ++rank) {
    Rows rows;
    for (std::span<const Id> keys = row_set.pulled_by[rank]; !keys.empty();) {
      const std::vector<Cell>& row = next_row(keys);
      std::ranges::copy(row, rows.begin_row(row.size()));
      rows.end_row(row.size());
    }
    rows.write(messages[rank]);
  }
  row_set.bases = comm_.all_to_all(messages);

  const auto for_each_row = [&](const auto& visit) {
    std::size_t i = 0;
    for (const std::string& base : row_set.bases) {
      Reader message(base);
      Rows::read(message, [&](std::span<const Cell> row) { visit(i++, row); });
    }
  };
  std::vector<std::uint64_t> sums(row_set.keys.size());
  const auto note_sum = [&](std::size_t i, std::span<const Cell> row) {
    std::uint64_t sum = row_set.growth[i];
    for (const Cell cell : row) sum += cell.count;
    sums[row_set.slots[i]] = sum;
  };
  if (sparse) for_each_row(note_sum);  // A dense row's size does not depend on its sum.
  table.reshape(sums, width_, word_layout(sparse));
  for_each_row([&](std::size_t i, std::span<const Cell> row) {
    if (i + kRowsAhead < sums.size()) table.prefetch(row_set.slots[i + kRowsAhead]);
    for (const Cell cell : row) table.insert(row_set.slots[i], cell.column, cell.count);
  });

  const std::size_t at_home = row_set.pulled_by[comm_.rank()].size();
  traffic_ += {.accesses = row_set.keys.size(),
               .local_accesses = at_home,
               .replicas = row_set.keys.size() - at_home};
}

std::vector<std::int64_t> DistributedCounts::push(std::size_t number, CountTable& table,
                                                  std::span<const std::int64_t> totals) {
  RowSet& row_set = row_sets_[number];
  std::vector<Writer> messages(comm_.size());
  std::span<const Id> slots = row_set.slots;
  for (std::size_t home = 0; home < messages.size(); ++home) {
    Rows changes;
    Reader bases(row_set.bases[home]);
    Rows::read(bases, [&](std::span<const Cell> base) {
      if (slots.size() > kRowsAhead) table.prefetch(slots[kRowsAhead]);
      Cell* const first = changes.begin_row(width_);
      Cell* next = first;
      table.take_changes(
          slots.front(), base, scratch_,
          [&](std::uint16_t column, std::int32_t count) { *next++ = {count, column}; });
      slots = slots.subspan(1);
      changes.end_row(next - first);
    });
    changes.write(messages[home].list(totals));
  }
  row_set.bases.clear();

  std::vector<std::int64_t> of_others(totals.size());
  const std::vector<std::string> arrived = comm_.all_to_all(messages);
  for (std::size_t rank = 0; rank < arrived.size(); ++rank) {
    Reader message(arrived[rank]);
    const auto theirs = message.list<std::int64_t>();
    if (rank != comm_.rank())
      std::ranges::transform(of_others, theirs, of_others.begin(), std::plus());
    std::span<const Id> keys = row_set.pulled_by[rank];
    Rows::read(message, [&](std::span<const Cell> row) { add_changes(next_row(keys), row); });
  }
  return of_others;
}

// The row's cells take their changes, and any change that is left over is a new cell.
void DistributedCounts::add_changes(std::vector<Cell>& row, std::span<const Cell> changes) {
  if (changes.empty()) return;
  std::int32_t* const scratch = scratch_.data();
  Cell* next = merged_.data();
  const auto keep = [&](std::uint16_t column, std::int32_t count) {
    count += std::exchange(scratch[column], 0);
    *next = {count, column};
    next += count == 0 ? 0 : 1;
  };
  for (const Cell change : changes) scratch[change.column] = change.count;
  for (const Cell cell : row) keep(cell.column, cell.count);
  for (const Cell change : changes) keep(change.column, 0);
  row.assign(merged_.data(), next);
}

}  // namespace firth
