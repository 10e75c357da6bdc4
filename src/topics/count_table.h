// Rows of integer counts, dense or listing only their nonzero cells. One rank's sampler works on
// it; `DistributedCounts` spreads a table over several ranks.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "base/key_table.h"
#include "base/matrix.h"
#include "base/sparse_rows.h"
#include "kernels/gibbs.h"

namespace firth {

// Kernels read the sparse rows of words by whole vectors, and those of documents cell by cell.
// Narrow rows are dense, with counts of 16 bits.
enum class RowLayout : std::uint8_t { kDense, kNarrow, kSparse, kUnpadded };

inline RowLayout word_layout(bool sparse) {
  return sparse ? RowLayout::kSparse : RowLayout::kDense;
}
// The same, or narrow, for words whose rows will never sum to more than `sums`.
RowLayout word_layout(bool sparse, std::span<const std::uint64_t> sums);

class CountTable {
 public:
  CountTable() = default;
  // `sums[key]` bounds the sum of that row, and so its nonzero cells, when no kernel is running.
  CountTable(std::span<const std::uint64_t> sums, std::size_t width, RowLayout layout);

  // The same, for a table of zeros, whose memory is used again if there is enough.
  void reshape(std::span<const std::uint64_t> sums, std::size_t width, RowLayout layout);

  static void check_sums(std::span<const std::uint64_t> sums);  // Throws if one is too large.
  static std::uint64_t row_bytes(std::uint64_t sum, std::size_t width, RowLayout layout);

  RowLayout layout() const { return layout_; }
  // The one that matches the table's kind, for a kernel. Two workers must not use the same row.
  DenseRows dense_rows() { return {dense_.data(), dense_.stride()}; }
  NarrowRows narrow_rows() { return {narrow_.data(), narrow_.stride()}; }
  SparseRows sparse_rows() {
    return {extents_.empty() ? nullptr : extents_.data(), columns_.data(), counts_.data()};
  }

  // No kernel may be using the row during these.
  void push(Id key, std::uint16_t column, std::int32_t amount) {
    if (layout_ == RowLayout::kDense) {
      dense_[key][column] += amount;
    } else if (layout_ == RowLayout::kNarrow) {
      narrow_[key][column] += amount;
    } else {
      sparse_rows().add(key, column, amount);
    }
  }

  // Faster than `push`, for a column that is zero.
  void insert(Id key, std::uint16_t column, std::int32_t count) {
    if (extents_.empty()) {
      push(key, column, count);
      return;
    }
    const std::size_t cell = extents_[key].first + extents_[key].length++;
    columns_.data()[cell] = column;
    counts_.data()[cell] = count;
  }

  template <class Visit>
  void for_each_nonzero(Id key, const Visit& visit) const {
    if (extents_.empty()) {
      layout_ == RowLayout::kNarrow ? visit_dense(narrow_[key], visit)
                                    : visit_dense(dense_[key], visit);
      return;
    }
    const auto [first, length] = extents_[key];
    for (std::size_t cell = first; cell < first + length; ++cell)
      visit(columns_.data()[cell], counts_.data()[cell]);
  }

  // Subtracts `base`, a list of cells, from the row; visits what is left, and makes the row zeros.
  // `scratch` is a row of zeros, before and after. The table is not narrow.
  template <class Cells, class Visit>
  void take_changes(Id key, const Cells& base, std::span<std::int32_t> scratch,
                    const Visit& visit) {
    if (extents_.empty()) {
      std::int32_t* const row = dense_[key].data();
      for (const auto cell : base) row[cell.column] -= cell.count;
      for_each_nonzero(key, [&](std::uint16_t column, std::int32_t count) {
        visit(column, count);
        row[column] = 0;
      });
      return;
    }
    const auto differ = [&](std::uint16_t column, std::int32_t count) {
      if (const std::int32_t change = count - std::exchange(scratch[column], 0))
        visit(column, change);
    };
    for (const auto cell : base) scratch[cell.column] = cell.count;
    for_each_nonzero(key, differ);
    for (const auto cell : base) differ(cell.column, 0);
    std::fill_n(counts_.data() + extents_[key].first, std::exchange(extents_[key].length, 0), 0);
  }

  void prefetch(Id key) const {
    if (layout_ == RowLayout::kDense) prefetch_bytes(dense_[key].data(), dense_[key].size_bytes());
  }

 private:
  template <class Count, class Visit>
  static void visit_dense(std::span<Count> row, const Visit& visit) {
    for (std::size_t first = 0; first < row.size(); first += kMaskedCounts) {
      const auto part = row.subspan(first, std::min(kMaskedCounts, row.size() - first));
      for (std::uint64_t bits = nonzero_mask(part); bits != 0; bits &= bits - 1) {
        const std::size_t column = first + std::countr_zero(bits);
        visit(static_cast<std::uint16_t>(column), std::int32_t{row[column]});
      }
    }
  }

  RowLayout layout_ = RowLayout::kDense;
  Matrix<std::int32_t> dense_;
  Matrix<std::uint16_t> narrow_;
  std::vector<SparseRows::Extent> extents_;
  Matrix<std::uint16_t> columns_;  // One long row each.
  Matrix<std::int32_t> counts_;
};

}  // namespace firth
