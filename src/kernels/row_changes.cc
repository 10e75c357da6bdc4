#include "kernels/row_changes.h"

#include <algorithm>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/row_changes.cc"
#include <hwy/foreach_target.h>

#include "kernels/compact_rows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace firth::HWY_NAMESPACE {
namespace {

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

}  // namespace
}  // namespace firth::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace firth {

HWY_EXPORT(serialize);
HWY_EXPORT(deserialize);
HWY_EXPORT(merge_serialized);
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

}  // namespace firth
#endif
