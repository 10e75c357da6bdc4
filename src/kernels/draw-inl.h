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

using CountTag = hn::RebindToSigned<FloatTag>;
using Counts = hn::Vec<CountTag>;
constexpr CountTag kCounts;

// In each lane, the sum of the lanes before it.
HWY_INLINE Floats lanes_before(Floats v) {
#if HWY_TARGET == HWY_SCALAR
  return hn::Sub(v, v);
#else
  Floats sums = hn::Add(v, hn::ShiftLeftLanes<1>(kFloats, v));  // These stay within blocks of four.
  sums = hn::Add(sums, hn::ShiftLeftLanes<2>(kFloats, sums));
  FIRTH_UNROLLED for (int back = 4; back < static_cast<int>(kLanes); back *= 2) {
    const Counts block_end = hn::Or(hn::Iota(kCounts, 0), hn::Set(kCounts, 3));
    const Counts source = hn::Sub(block_end, hn::Set(kCounts, back));
    const Floats earlier =
        hn::TableLookupLanes(sums, hn::IndicesFromVec(kFloats, hn::Max(source, hn::Zero(kCounts))));
    sums = hn::Add(sums, hn::IfThenElseZero(
                             hn::RebindMask(kFloats, hn::Gt(source, hn::Zero(kCounts))), earlier));
  }
  return hn::Sub(sums, v);
#endif
}

// For each lane, where the point at `share` of all the weights lies from that lane's start.
HWY_INLINE Floats limits_of(Floats sums, float share) {
  return hn::MulSub(splat(share), hn::SumOfLanes(kFloats, sums), lanes_before(sums));
}

// Counts a running sum in each lane where it does not exceed the lane's limit.
HWY_INLINE Counts count_passed(Counts passed, Floats running_sum, Floats limits) {
  return hn::Sub(passed,
                 hn::BitCast(kCounts, hn::VecFromMask(kFloats, hn::Le(running_sum, limits))));
}

// The position of the drawn weight, given how many of `vectors` running sums each lane passed.
// About once in ten million draws, rounding makes it that of a zero weight, or past the end.
HWY_INLINE std::size_t drawn_position(Counts passed, std::size_t vectors) {
  HWY_ALIGN std::int32_t per_lane[kLanes];
  hn::Store(passed, kCounts, per_lane);
  const auto open = hn::Lt(passed, hn::Set(kCounts, static_cast<std::int32_t>(vectors)));
  const std::size_t lane = static_cast<std::size_t>(hn::FindFirstTrue(kCounts, open)) % kLanes;
  return static_cast<std::size_t>(per_lane[lane]) * kLanes + lane;
}

}  // namespace firth::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
