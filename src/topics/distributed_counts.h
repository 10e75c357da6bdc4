// LDA's word-topic counts, spread over the ranks. This is a store of its own, apart from `Store`
// and simpler: it has no placement, intents or replicas. Each row stays at its home rank, as its
// nonzero cells. A rank pulls some rows as a `CountTable`, and pushes the cells that it changed,
// which the homes add exactly. All ranks make each call together, but for those about one row.
#pragma once

#include <span>
#include <vector>

#include "base/range.h"
#include "cluster/communicator.h"
#include "firth/account.h"
#include "topics/count_table.h"

namespace firth {

class DistributedCounts {
 public:
  // `sums` are about what the rows will sum to, by which the ranks get ranges of even size.
  DistributedCounts(const Group& group, std::span<const std::uint64_t> sums, std::size_t width,
                    PollInterval interval);

  Range own() const { return homes_[comm_.rank()]; }
  // For a row at home here, and a column that it lacks.
  void insert(Id key, std::uint16_t column, std::int32_t count) {
    rows_[key - own().first].push_back({count, column});
  }
  template <class Visit>
  void for_each_nonzero(Id key, const Visit& visit) const {
    for (const Cell cell : rows_[key - own().first]) visit(cell.column, cell.count);
  }

  // Names a set of rows that this rank will pull again and again; sets are numbered from 0. The
  // keys are sorted. Each has a slot in the pulled table, and room there for `growth` more than it
  // sums to.
  void plan_pull(std::vector<Id> keys, std::vector<Id> slots, std::vector<std::uint64_t> growth);
  // Fills a table of zeros.
  void pull(std::size_t number, bool sparse, CountTable& table);
  // Leaves the table zeros. Returns the sum of the `totals` that the other ranks gave.
  std::vector<std::int64_t> push(std::size_t number, CountTable& table,
                                 std::span<const std::int64_t> totals);

  const Traffic& traffic() const { return traffic_; }

 private:
  struct [[gnu::packed]] Cell {
    std::int32_t count;
    std::uint16_t column;
  };
  struct RowSet {
    std::vector<Id> keys;
    std::vector<Id> slots;
    std::vector<std::uint64_t> growth;
    std::vector<std::vector<Id>> pulled_by;  // The keys at home here that each rank pulls.
    std::vector<std::string> bases;          // The rows as each home sent them.
  };
  class Rows;

  // Takes the first key off the list and returns its row, and prefetches later ones.
  std::vector<Cell>& next_row(std::span<const Id>& keys);
  void add_changes(std::vector<Cell>& row, std::span<const Cell> changes);

  Communicator comm_;
  std::size_t width_;
  std::vector<Range> homes_;
  std::vector<std::vector<Cell>> rows_;
  std::vector<RowSet> row_sets_;
  std::vector<std::int32_t> scratch_;  // A row of zeros, between uses.
  std::vector<Cell> merged_;
  Traffic traffic_;
};

}  // namespace firth
