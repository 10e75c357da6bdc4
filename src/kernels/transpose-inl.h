// Loading a square of `kLanes` rows, `stride` apart, so that each vector holds a column.
#if defined(FIRTH_KERNELS_TRANSPOSE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FIRTH_KERNELS_TRANSPOSE_INL_H
#undef FIRTH_KERNELS_TRANSPOSE_INL_H
#else
#define FIRTH_KERNELS_TRANSPOSE_INL_H
#endif

#include "kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace firth::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR
HWY_INLINE void load_transposed(const float* square, std::size_t /*stride*/, Floats* columns) {
  *columns = load(square);
}
#else
// The same block of four from every fourth row.
template <class D>
HWY_INLINE hn::Vec<D> load_blocks(D tag, const float* from, std::size_t stride) {
  if constexpr (hn::MaxLanes(D()) == 4) {
    return hn::Load(tag, from);
  } else {
    const HalfTag<D> half;
    return Combine(tag, load_blocks(half, from + hn::MaxLanes(half) * stride, stride),
                   load_blocks(half, from, stride));
  }
}

HWY_INLINE void load_transposed(const float* square, std::size_t stride, Floats* columns) {
  FIRTH_UNROLLED for (std::size_t at = 0; at < kLanes; at += 4) {
    Floats rows[4];
    FIRTH_UNROLLED for (std::size_t r = 0; r < 4; ++r)
      rows[r] = load_blocks(kFloats, square + r * stride + at, stride);
    const Floats low[] = {hn::InterleaveLower(kFloats, rows[0], rows[2]),
                          hn::InterleaveLower(kFloats, rows[1], rows[3])};
    const Floats high[] = {hn::InterleaveUpper(kFloats, rows[0], rows[2]),
                           hn::InterleaveUpper(kFloats, rows[1], rows[3])};
    columns[at] = hn::InterleaveLower(kFloats, low[0], low[1]);
    columns[at + 1] = hn::InterleaveUpper(kFloats, low[0], low[1]);
    columns[at + 2] = hn::InterleaveLower(kFloats, high[0], high[1]);
    columns[at + 3] = hn::InterleaveUpper(kFloats, high[0], high[1]);
  }
}
#endif

}  // namespace firth::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
