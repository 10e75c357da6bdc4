// A view of integer rows that list only their nonzero cells.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

namespace firth {

// A row's cells are in no order, and unused cells have a count of zero. Where a row's room is a
// multiple of `kStep` cells, kernels may therefore read whole vectors.
struct SparseRows {
  static constexpr std::size_t kStep = 16;

  struct Extent {
    std::uint64_t first;
    std::uint64_t length;
  };
  Extent* extents = nullptr;
  std::uint16_t* columns = nullptr;
  std::int32_t* counts = nullptr;

  // Adds to a cell. The row must have room for it if it is new.
  void add(std::size_t row, std::uint16_t column, std::int32_t amount) const {
    Extent& extent = extents[row];
    std::uint16_t* const first = columns + extent.first;
    std::uint16_t* const cell = std::find(first, first + extent.length, column);
    if (cell == first + extent.length) ++extent.length;
    *cell = column;
    counts[cell - columns] += amount;
  }

  // Replaces a row by its new counts, which lie among its old columns and `others`.
  // `take(column)` gives a count, and zero if it is asked again.
  template <class Take>
  void rewrite(std::size_t row, std::span<const std::uint16_t> others, const Take& take) const {
    const auto [first, length] = extents[row];
    std::size_t end = first;
    for (std::size_t cell = first; cell < first + length; ++cell) {  // Without a branch.
      const std::uint16_t column = columns[cell];
      const std::int32_t count = take(column);
      counts[cell] = 0;
      columns[end] = column;
      counts[end] = count;
      end += count == 0 ? 0 : 1;
    }
    for (const std::uint16_t column : others) {
      const std::int32_t count = take(column);
      if (count == 0) continue;
      columns[end] = column;
      counts[end++] = count;
    }
    extents[row].length = end - first;
  }
};

}  // namespace firth
