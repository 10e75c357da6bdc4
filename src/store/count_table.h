// The store's second kind of table: rows of integer counts, which merge by exact sums. The rows are
// dense, or list only their nonzero cells. Leases are as in `Table`.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/sparse_rows.h"
#include "store/table.h"

namespace firth {

struct SparseLease {
  SparseRows rows;
  std::span<const std::uint32_t> slots;
};

class CountTable {
 public:
  // `sums[key]` bounds the sum of that row, and so its nonzero cells, when no lease is held.
  CountTable(std::span<const std::uint64_t> sums, std::size_t width, bool sparse);

  // The one that matches the table's kind. Two workers must not hold the same row.
  Lease<std::int32_t> lease_dense(std::span<const Id> keys) {
    return {dense_.data(), dense_.stride(), keys};
  }
  SparseLease lease_sparse(std::span<const Id> keys) { return {sparse_rows(), keys}; }

  // No lease may be held during these.
  void push(Id key, std::uint16_t column, std::int32_t amount);

  template <class Visit>
  void for_each_nonzero(Id key, Visit visit) const {
    if (extents_.empty()) {
      const std::span<const std::int32_t> row = dense_[key];
      for (std::size_t column = 0; column < row.size(); ++column) {
        if (row[column] != 0) visit(static_cast<std::uint16_t>(column), row[column]);
      }
      return;
    }
    const auto [first, length] = extents_[key];
    for (std::size_t cell = first; cell < first + length; ++cell)
      visit(columns_.data()[cell], counts_.data()[cell]);
  }

 private:
  SparseRows sparse_rows() { return {extents_.data(), columns_.data(), counts_.data()}; }

  Matrix<std::int32_t> dense_;
  std::vector<SparseRows::Extent> extents_;
  Matrix<std::uint16_t> columns_;  // One long row each.
  Matrix<std::int32_t> counts_;
};

}  // namespace firth
