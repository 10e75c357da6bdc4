// A view of integer rows that list only their nonzero cells.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace firth {

// A row's cells are in no order. Its room is a multiple of `kStep` cells, and unused cells have a
// count of zero, so kernels may read whole vectors.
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
};

}  // namespace firth
