// The kernel of neighbour search: a block of queries against a block of rows.
#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include "base/matrix.h"

namespace firth {

// Copies `from` to `to`, a row of a `Matrix`, scaled to length one. A zero vector stays zero.
void copy_unit(std::span<const float> from, std::span<float> to);

using Candidate = std::function<void(std::size_t query, std::size_t row, float score)>;

inline constexpr std::size_t kRowsPerScan = 48;

// Calls `found` for each dot product, of a query with one of the first `count` rows, that exceeds
// the query's floor. `found` may raise the floors. Only the queries that have a floor are read, and
// the matrix of rows has room for a multiple of `kRowsPerScan`.
void scan_rows(const Matrix<float>& queries, const Matrix<float>& rows, std::size_t count,
               std::span<const float> floors, const Candidate& found);

}  // namespace firth
