#include "kernels/products.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/products.cc"
#include <hwy/foreach_target.h>

#include "kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace firth::HWY_NAMESPACE {
namespace {

constexpr std::size_t kProductRows = 4;

// Holds `kProductRows` rows of `kVectors` vectors of the product in registers. A tile that is short
// of rows computes its last one several times.
template <std::size_t kVectors>
HWY_INLINE void multiply_tile(StridedMatrix left, const Matrix<float>& right, Range rows,
                              std::size_t column, Matrix<float>& product) {
  const float* factors[kProductRows];
  Floats sums[kProductRows][kVectors];
  FIRTH_UNROLLED for (std::size_t r = 0; r < kProductRows; ++r) {
    factors[r] = left.row(std::min(rows.first + r, rows.last - 1));
    FIRTH_UNROLLED for (Floats& sum : sums[r])
      sum = hn::Zero(kFloats);
  }
  for (std::size_t k = 0; k < right.rows(); ++k) {
    const float* const terms = right[k].data() + column;
    FIRTH_UNROLLED for (std::size_t r = 0; r < kProductRows; ++r) {
      const Floats factor = splat(factors[r][k * left.column_stride]);
      FIRTH_UNROLLED for (std::size_t v = 0; v < kVectors; ++v)
        sums[r][v] = hn::MulAdd(factor, load(terms + v * kLanes), sums[r][v]);
    }
  }
  FIRTH_UNROLLED for (std::size_t r = 0; r < kProductRows; ++r) {
    float* const row = product[std::min(rows.first + r, rows.last - 1)].data() + column;
    FIRTH_UNROLLED for (std::size_t v = 0; v < kVectors; ++v)
      store(sums[r][v], row + v * kLanes);
  }
}

void multiply_some_rows(StridedMatrix left, const Matrix<float>& right, Range rows,
                        Matrix<float>& product) {
  constexpr std::size_t kVectors = kRegisters / 8;
  const std::size_t width = round_up(right.width(), kLanes);
  std::size_t column = 0;
  for (; column + kVectors * kLanes <= width; column += kVectors * kLanes) {
    for (std::size_t first = rows.first; first < rows.last; first += kProductRows)
      multiply_tile<kVectors>(left, right, {first, rows.last}, column, product);
  }
  for (; column < width; column += kLanes) {
    for (std::size_t first = rows.first; first < rows.last; first += kProductRows)
      multiply_tile<1>(left, right, {first, rows.last}, column, product);
  }
}

}  // namespace
}  // namespace firth::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace firth {

HWY_EXPORT(multiply_some_rows);

void multiply_rows(StridedMatrix left, const Matrix<float>& right, Range rows,
                   Matrix<float>& product) {
  HWY_DYNAMIC_DISPATCH(multiply_some_rows)(left, right, rows, product);
}

}  // namespace firth
#endif
