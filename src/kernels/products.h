// Products of dense matrices, for work outside the training loop.
#pragma once

#include <cstddef>

#include "base/matrix.h"
#include "base/range.h"

namespace firth {

// A matrix at any address, or its transpose.
struct StridedMatrix {
  const float* base;
  std::size_t rows;
  std::size_t row_stride;
  std::size_t column_stride = 1;

  const float* row(std::size_t number) const { return base + number * row_stride; }

  static StridedMatrix of(const Matrix<float>& m) { return {m.data(), m.rows(), m.stride()}; }
  static StridedMatrix transpose_of(const Matrix<float>& m) {
    return {m.data(), m.width(), 1, m.stride()};
  }
};

// Sets some rows of `product` to those of `left` times `right`. `left` has a column for each row of
// `right`. A row's result does not depend on which other rows are computed with it.
void multiply_rows(StridedMatrix left, const Matrix<float>& right, Range rows,
                   Matrix<float>& product);

}  // namespace firth
