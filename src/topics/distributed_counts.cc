#include "topics/distributed_counts.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/stopwatch.h"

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
                                     std::size_t width)
    : comm_(group), width_(width), merged_totals_(width), scratch_(width) {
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

CountTable DistributedCounts::pull(std::size_t number, bool sparse) {
  const Stopwatch stopwatch;
  RowSet& row_set = row_sets_[number];
  std::vector<Writer> messages(comm_.size());
  for (std::size_t rank = 0; rank < messages.size(); ++rank) {
    Rows rows;
    for (const Id key : row_set.pulled_by[rank]) {
      const std::vector<Cell>& row = rows_[key - own().first];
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
  for_each_row([&](std::size_t i, std::span<const Cell> row) {
    std::uint64_t sum = row_set.growth[i];
    for (const Cell cell : row) sum += cell.count;
    sums[row_set.slots[i]] = sum;
  });
  CountTable table(sums, width_, sparse);
  for_each_row([&](std::size_t i, std::span<const Cell> row) {
    for (const Cell cell : row) table.insert(row_set.slots[i], cell.column, cell.count);
  });

  const std::size_t at_home = row_set.pulled_by[comm_.rank()].size();
  traffic_ += {.accesses = row_set.keys.size(),
               .local_accesses = at_home,
               .replicas = row_set.keys.size() - at_home,
               .seconds_waiting = stopwatch.seconds()};
  return table;
}

void DistributedCounts::push(std::size_t number, const CountTable& table,
                             std::span<std::int64_t> totals) {
  const Stopwatch stopwatch;
  RowSet& row_set = row_sets_[number];
  std::ranges::transform(totals, merged_totals_, totals.begin(), std::minus());
  std::vector<Writer> messages(comm_.size());
  auto slot = row_set.slots.begin();
  for (std::size_t home = 0; home < messages.size(); ++home) {
    Rows changes;
    Reader bases(row_set.bases[home]);
    Rows::read(bases, [&](std::span<const Cell> base) {
      Cell* const first = changes.begin_row(width_ + 1);
      Cell* next = first;
      const auto note = [&](std::uint16_t column, std::int32_t count) {
        *next = {count - std::exchange(scratch_[column], 0), column};
        next += next->count == 0 ? 0 : 1;
      };
      for (const Cell cell : base) scratch_[cell.column] = cell.count;
      table.for_each_nonzero(*slot++, note);
      for (const Cell cell : base) note(cell.column, 0);
      changes.end_row(next - first);
    });
    changes.write(messages[home].list(totals));
  }
  row_set.bases.clear();

  const std::vector<std::string> arrived = comm_.all_to_all(messages);
  for (std::size_t rank = 0; rank < arrived.size(); ++rank) {
    Reader message(arrived[rank]);
    std::ranges::transform(merged_totals_, message.list<std::int64_t>(), merged_totals_.begin(),
                           std::plus());
    auto key = row_set.pulled_by[rank].begin();
    Rows::read(message,
               [&](std::span<const Cell> row) { add_changes(rows_[*key++ - own().first], row); });
  }
  std::ranges::copy(merged_totals_, totals.begin());
  traffic_.seconds_waiting += stopwatch.seconds();
}

void DistributedCounts::add_changes(std::vector<Cell>& row, std::span<const Cell> changes) {
  if (changes.empty()) return;
  for (const Cell change : changes) scratch_[change.column] = change.count;
  for (const Cell change : changes)
    row.push_back({0, change.column});  // If new, it gets the change.
  auto next = row.begin();
  for (const Cell cell : row) {
    *next = {cell.count + std::exchange(scratch_[cell.column], 0), cell.column};
    next += next->count == 0 ? 0 : 1;
  }
  row.erase(next, row.end());
}

}  // namespace firth
