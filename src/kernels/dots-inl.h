// Dot products of a few rows with a few others, in registers. Compiled once for each SIMD target.
#if defined(FIRTH_KERNELS_DOTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FIRTH_KERNELS_DOTS_INL_H
#undef FIRTH_KERNELS_DOTS_INL_H
#else
#define FIRTH_KERNELS_DOTS_INL_H
#endif

#include "kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace firth::HWY_NAMESPACE {

// Two rows against six keep 12 sums and 3 operands in the 16 registers of the smallest targets.
// Targets with 32 take four rows.
constexpr std::size_t kTile = 6;
// The results of one row against a tile are stored as a line of this many numbers.
constexpr std::size_t kLine = 8;

#if HWY_TARGET == HWY_SCALAR
HWY_INLINE void store_sums(Floats a, Floats b, Floats c, Floats d, float* sums) {
  for (const Floats each : {a, b, c, d}) *sums++ = hn::GetLane(each);
}
#else
template <class D>
HWY_INLINE void store_sum_of_blocks(D tag, hn::Vec<D> v, float* sums) {
  if constexpr (hn::MaxLanes(D()) == 4) {
    hn::StoreU(v, tag, sums);
  } else {
    const HalfTag<D> half;
    store_sum_of_blocks(half, hn::Add(hn::LowerHalf(half, v), hn::UpperHalf(half, v)), sums);
  }
}

HWY_INLINE Floats add_pairs(Floats a, Floats b) {
  return hn::Add(hn::InterleaveLower(kFloats, a, b), hn::InterleaveUpper(kFloats, a, b));
}

// The sums of the lanes of four vectors, by transposing: a third of the work of four reductions.
HWY_INLINE void store_sums(Floats a, Floats b, Floats c, Floats d, float* sums) {
  store_sum_of_blocks(kFloats, add_pairs(add_pairs(a, c), add_pairs(b, d)), sums);
}
#endif

// lines[r * kLine + c] = left[r] . right[c]. The rest of each line is zeroed or left as it was.
template <std::size_t kLeft, std::size_t kRight>
HWY_INLINE void dot_tile(const float* const* left, const float* const* right, std::size_t width,
                         float* lines) {
  Floats sums[kLeft][kLine];
  FIRTH_UNROLLED for (auto& line : sums) {
    FIRTH_UNROLLED for (Floats& sum : line)
      sum = hn::Zero(kFloats);
  }
  if (width == 0) __builtin_unreachable();
  for (std::size_t at = 0; at < width; at += kLanes) {
    Floats x[kLeft];
    FIRTH_UNROLLED for (std::size_t r = 0; r < kLeft; ++r)
      x[r] = load(left[r] + at);
    FIRTH_UNROLLED for (std::size_t c = 0; c < kRight; ++c) {
      const Floats y = in_register(load(right[c] + at));
      FIRTH_UNROLLED for (std::size_t r = 0; r < kLeft; ++r) {
        sums[r][c] = hn::MulAdd(x[r], y, sums[r][c]);
      }
    }
  }
  FIRTH_UNROLLED for (std::size_t r = 0; r < kLeft; ++r) {
    FIRTH_UNROLLED for (std::size_t c = 0; c < kRight; c += 4) {
      store_sums(sums[r][c], sums[r][c + 1], sums[r][c + 2], sums[r][c + 3], lines + r * kLine + c);
    }
  }
}

// One line for each of `count` rows.
template <std::size_t kRight>
HWY_NOINLINE void dot_lines(const float* const* left, std::size_t count, const float* const* right,
                            std::size_t width, float* lines) {
  std::size_t r = 0;
  if constexpr (kRegisters == 32) {
    for (; r + 4 <= count; r += 4) dot_tile<4, kRight>(left + r, right, width, lines + r * kLine);
  }
  for (; r + 2 <= count; r += 2) dot_tile<2, kRight>(left + r, right, width, lines + r * kLine);
  if (r < count) dot_tile<1, kRight>(left + r, right, width, lines + r * kLine);
}

}  // namespace firth::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
