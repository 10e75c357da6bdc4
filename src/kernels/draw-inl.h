// Drawing one of many weights without a running sum across lanes. Each lane sums its own weights
// as the vectors go by, and the weights are taken to lie lane after lane.
#if defined(FIRTH_KERNELS_DRAW_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FIRTH_KERNELS_DRAW_INL_H
#undef FIRTH_KERNELS_DRAW_INL_H
#else
#define FIRTH_KERNELS_DRAW_INL_H
#endif

#include "kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace firth::HWY_NAMESPACE {

// In each lane, the sum of the lanes before it.
HWY_INLINE Floats lanes_before(Floats v) {
#if HWY_TARGET == HWY_SCALAR
  return hn::Sub(v, v);
#else
  Floats sums = hn::Add(v, hn::ShiftLeftLanes<1>(kFloats, v));  // These stay within blocks of four.
  sums = hn::Add(sums, hn::ShiftLeftLanes<2>(kFloats, sums));
  FIRTH_UNROLLED for (int back = 4; back < int{kLanes}; back *= 2) {
    const Ints block_end = hn::Or(hn::Iota(kInts, 0), hn::Set(kInts, 3));
    const Ints source = hn::Sub(block_end, hn::Set(kInts, back));
    const Floats earlier =
        hn::TableLookupLanes(sums, hn::IndicesFromVec(kFloats, hn::Max(source, hn::Zero(kInts))));
    sums = hn::Add(sums, hn::IfThenElseZero(
                             hn::RebindMask(kFloats, hn::Lt(hn::Zero(kInts), source)), earlier));
  }
  return hn::Sub(sums, v);
#endif
}

// The numbers in [0, 1) at positions from `first` of a seed's stream: a Weyl sequence, mixed as
// MurmurHash3 finishes.
HWY_INLINE Floats uniforms(std::uint32_t seed, std::size_t first) {
  constexpr std::uint32_t kStep = 0x9E3779B9;
  const hn::RebindToUnsigned<FloatTag> tag;
  auto bits = hn::Add(hn::Mul(hn::Iota(tag, 0), hn::Set(tag, kStep)),
                      hn::Set(tag, seed + static_cast<std::uint32_t>(first) * kStep));
  bits = hn::Mul(hn::Xor(bits, hn::ShiftRight<16>(bits)), hn::Set(tag, 0x85EBCA6B));
  bits = hn::Mul(hn::Xor(bits, hn::ShiftRight<13>(bits)), hn::Set(tag, 0xC2B2AE35));
  return hn::Mul(hn::ConvertTo(kFloats, hn::BitCast(kInts, hn::ShiftRight<8>(bits))),
                 splat(0x1p-24F));
}

// Counts a running sum in each lane where it does not exceed the lane's limit.
HWY_INLINE Ints count_passed(Ints passed, Floats running_sum, Floats limits) {
  return hn::Sub(passed, hn::BitCast(kInts, hn::VecFromMask(kFloats, hn::Le(running_sum, limits))));
}

// The position of the drawn weight, given how many of `vectors` running sums each lane passed.
// About once in ten million draws, rounding makes it that of a zero weight, or past the end.
HWY_INLINE std::size_t drawn_position(Ints passed, std::size_t vectors) {
  HWY_ALIGN std::int32_t per_lane[kLanes];
  hn::Store(passed, kInts, per_lane);
  const auto open = hn::Lt(passed, hn::Set(kInts, static_cast<std::int32_t>(vectors)));
  const std::size_t lane = static_cast<std::size_t>(hn::FindFirstTrue(kInts, open)) % kLanes;
  return static_cast<std::size_t>(per_lane[lane]) * kLanes + lane;
}

}  // namespace firth::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
