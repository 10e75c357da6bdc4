#include "kernels/row_changes.h"

#include <algorithm>
#include <cstring>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/row_changes.cc"
#include <hwy/foreach_target.h>

#include "kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace firth::HWY_NAMESPACE {
namespace {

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

void serialize(const RowFormat& format, const float* row, const char* base, char* serialized) {
  const float* const state = row + format.columns;
  if (!format.compact) {
    auto* const values = reinterpret_cast<float*>(serialized);
    const auto* const before = reinterpret_cast<const float*>(base);
    for (std::size_t i = 0; i < format.columns + format.state; ++i)
      values[i] = base == nullptr ? row[i] : row[i] - before[i];
  } else if (base == nullptr) {
    quantise(
        format, [=](std::size_t at) HWY_ATTR { return load(row + at); },
        [=](std::size_t at) HWY_ATTR { return load(state + at); }, serialized);
  } else {
    const Compact before(format, base);
    quantise(
        format, [=](std::size_t at) HWY_ATTR { return hn::Sub(load(row + at), before.column(at)); },
        [=](std::size_t at) HWY_ATTR { return hn::Sub(load(state + at), before.state(at)); },
        serialized);
  }
}

void deserialize(const RowFormat& format, const char* serialized, float* row) {
  if (!format.compact) {
    std::memcpy(row, serialized, format.bytes());
    return;
  }
  const Compact values(format, serialized);
  const auto [columns, state, compact] = format;
  for (std::size_t at = 0; at < columns; at += kLanes) store(values.column(at), row + at);
  for (std::size_t at = 0; at < state; at += kLanes) store(values.state(at), row + columns + at);
}

void take(const RowFormat& format, float* row, char* base, char* change) {
  serialize(format, row, base, change);
  serialize(format, row, nullptr, base);
  if (format.compact) deserialize(format, base, row);
}

void rebase(const RowFormat& format, const char* old_base, const char* new_base, float* row) {
  const auto [columns, state, compact] = format;
  if (!compact) {
    const auto* const from = reinterpret_cast<const float*>(old_base);
    const auto* const to = reinterpret_cast<const float*>(new_base);
    for (std::size_t i = 0; i < columns + state; ++i) row[i] = to[i] + (row[i] - from[i]);
    return;
  }
  const Compact from(format, old_base);
  const Compact to(format, new_base);
  for (std::size_t at = 0; at < columns; at += kLanes)
    store(hn::Add(to.column(at), hn::Sub(load(row + at), from.column(at))), row + at);
  row += columns;
  for (std::size_t at = 0; at < state; at += kLanes)
    store(hn::Add(to.state(at), hn::Sub(load(row + at), from.state(at))), row + at);
}

// Adds the change's parameters to `columns`, and its state to `state`. Returns the first's squares.
HWY_INLINE float add(RowFormat format, const char* serialized, float* columns, float* state) {
  if (!format.compact) {
    const auto* const values = reinterpret_cast<const float*>(serialized);
    float squares = 0;
    for (std::size_t i = 0; i < format.columns; ++i) {
      columns[i] += values[i];
      squares += values[i] * values[i];
    }
    for (std::size_t i = 0; i < format.state; ++i) state[i] += values[format.columns + i];
    return squares;
  }
  const Compact change(format, serialized);
  Floats squares = hn::Zero(kFloats);
  for (std::size_t at = 0; at < format.columns; at += kLanes) {
    const Floats step = change.column(at);
    squares = hn::MulAdd(step, step, squares);
    store(hn::Add(load(columns + at), step), columns + at);
  }
  for (std::size_t at = 0; at < format.state; at += kLanes)
    store(hn::Add(load(state + at), change.state(at)), state + at);
  return sum_of(squares);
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

void merge_serialized(const RowFormat& format, std::span<const char* const> changes, bool damped,
                      float* row, float* sum) {
  float* const state = row + format.columns;
  if (!damped || changes.size() <= 1) {
    for (const char* const change : changes) add(format, change, row, state);
    return;
  }
  const std::size_t width = (format.columns + kLanes - 1) / kLanes * kLanes;
  std::fill_n(sum, width, 0.0F);
  float squares = 0;
  for (const char* const change : changes) squares += add(format, change, sum, state);
  add_damped(sum, changes.size(), squares, width, row);
}

void merge_plain(const RowFormat& format, std::span<const float* const> copies, float* row,
                 float* sum) {
  const auto [columns, state, compact] = format;
  if (copies.size() == 1) {
    for (std::size_t at = 0; at < columns + state; at += kLanes)
      store(load(copies[0] + at), row + at);
    return;
  }
  Floats squares = hn::Zero(kFloats);
  for (std::size_t at = 0; at < columns + state; at += kLanes) {
    const Floats before = load(row + at);
    Floats changes = hn::Zero(kFloats);
    for (const float* const copy : copies) {
      const Floats change = hn::Sub(load(copy + at), before);
      changes = hn::Add(changes, change);
      if (at < columns) squares = hn::MulAdd(change, change, squares);
    }
    at < columns ? store(changes, sum + at) : store(hn::Add(before, changes), row + at);
  }
  add_damped(sum, copies.size(), sum_of(squares), columns, row);
}

}  // namespace
}  // namespace firth::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace firth {

HWY_EXPORT(serialize);
HWY_EXPORT(deserialize);
HWY_EXPORT(merge_serialized);
HWY_EXPORT(merge_plain);
HWY_EXPORT(take);
HWY_EXPORT(rebase);

void serialize_row(const RowFormat& format, const float* row, const char* base, char* serialized) {
  HWY_DYNAMIC_DISPATCH(serialize)(format, row, base, serialized);
}

void deserialize_row(const RowFormat& format, const char* serialized, float* row) {
  HWY_DYNAMIC_DISPATCH(deserialize)(format, serialized, row);
}

void take_change(const RowFormat& format, float* row, char* base, char* change) {
  HWY_DYNAMIC_DISPATCH(take)(format, row, base, change);
}

void rebase_row(const RowFormat& format, const char* old_base, const char* new_base, float* row) {
  HWY_DYNAMIC_DISPATCH(rebase)(format, old_base, new_base, row);
}

void merge_changes(const RowFormat& format, std::span<const char* const> changes, bool damped,
                   float* row, float* scratch) {
  HWY_DYNAMIC_DISPATCH(merge_serialized)(format, changes, damped, row, scratch);
}

void merge_copies(const RowFormat& format, std::span<const float* const> copies, float* row,
                  float* scratch) {
  HWY_DYNAMIC_DISPATCH(merge_plain)(format, copies, row, scratch);
}

}  // namespace firth
#endif
