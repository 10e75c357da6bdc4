// Quantising a row to the compact `RowFormat`, reading one, and damping a sum of changes.
#if defined(FIRTH_KERNELS_COMPACT_ROWS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FIRTH_KERNELS_COMPACT_ROWS_INL_H
#undef FIRTH_KERNELS_COMPACT_ROWS_INL_H
#else
#define FIRTH_KERNELS_COMPACT_ROWS_INL_H
#endif

#include <cstring>
#include <limits>

#include "kernels/row_changes.h"
#include "kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace firth::HWY_NAMESPACE {

constexpr hn::Rebind<std::int8_t, FloatTag> kBytes;
constexpr hn::Rebind<std::uint16_t, FloatTag> kHalves;

// A view of one compact row.
class Compact {
 public:
  Compact(const RowFormat& format, const char* serialized)
      : bytes_(reinterpret_cast<const std::int8_t*>(serialized + 4)),
        halves_(reinterpret_cast<const std::uint16_t*>(serialized + 4 + format.columns)) {
    std::memcpy(&scale_, serialized, 4);
  }

  HWY_INLINE Floats column(std::size_t at) const {
    return hn::Mul(hn::ConvertTo(kFloats, hn::PromoteTo(kInts, hn::LoadU(kBytes, bytes_ + at))),
                   splat(scale_));
  }
  HWY_INLINE Floats state(std::size_t at) const {
    return hn::BitCast(kFloats,
                       hn::ShiftLeft<16>(hn::PromoteTo(kInts, hn::LoadU(kHalves, halves_ + at))));
  }

 private:
  const std::int8_t* bytes_;
  const std::uint16_t* halves_;
  float scale_ = 0;
};

template <class Column, class State>
HWY_INLINE void quantise(RowFormat format, Column column, State state, char* serialized) {
  Floats most = hn::Zero(kFloats);
  for (std::size_t at = 0; at < format.columns; at += kLanes)
    most = hn::Max(most, hn::Abs(column(at)));
  const float scale =
      std::max(hn::GetLane(hn::MaxOfLanes(kFloats, most)) / 127, std::numeric_limits<float>::min());
  std::memcpy(serialized, &scale, 4);
  const Floats steps = splat(1 / scale);
  auto* const bytes = reinterpret_cast<std::int8_t*>(serialized + 4);
  for (std::size_t at = 0; at < format.columns; at += kLanes)
    hn::StoreU(hn::DemoteTo(kBytes, hn::NearestInt(hn::Mul(column(at), steps))), kBytes,
               bytes + at);

  const hn::RebindToUnsigned<FloatTag> bits;
  auto* const halves = reinterpret_cast<std::uint16_t*>(serialized + 4 + format.columns);
  for (std::size_t at = 0; at < format.state; at += kLanes) {
    const auto rounded =
        hn::ShiftRight<16>(hn::Add(hn::BitCast(bits, state(at)), hn::Set(bits, 0x8000)));
    hn::StoreU(hn::DemoteTo(kHalves, hn::BitCast(kInts, rounded)), kHalves, halves + at);
  }
}

// The factor for the sum of two or more changes, from the sum of their squares and the square of
// their sum. Equal changes count one and a half times. Twice would only flip the sign of an error
// that each of them had corrected in full.
HWY_INLINE float damping(std::size_t changes, float squares, float whole) {
  if (whole <= squares) return 1;
  const float agreement = (whole / squares - 1) / static_cast<float>(changes - 1);
  return std::min(1.0F, (2 - agreement * agreement / 2) * squares / whole);
}

HWY_INLINE void add_damped(const float* sum, std::size_t changes, float squares, std::size_t width,
                           float* row) {
  Floats squares_of_sum = hn::Zero(kFloats);
  for (std::size_t at = 0; at < width; at += kLanes)
    squares_of_sum = hn::MulAdd(load(sum + at), load(sum + at), squares_of_sum);
  const Floats factor = splat(damping(changes, squares, sum_of(squares_of_sum)));
  for (std::size_t at = 0; at < width; at += kLanes)
    store(hn::MulAdd(load(sum + at), factor, load(row + at)), row + at);
}

}  // namespace firth::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
