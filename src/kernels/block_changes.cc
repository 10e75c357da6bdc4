#include "kernels/block_changes.h"

#include <algorithm>
#include <array>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/block_changes.cc"
#include <hwy/foreach_target.h>

#include "kernels/compact_rows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace firth::HWY_NAMESPACE {
namespace {

template <class Visit>
HWY_INLINE void for_each_bit(std::uint64_t bits, const Visit& visit) {
  for (; bits != 0; bits &= bits - 1) visit(static_cast<std::size_t>(std::countr_zero(bits)));
}

void number_rows(std::span<const Id> mentions, std::span<Slot> slots, BlockChanges& block) {
  const auto bit = [](Id row) { return std::uint64_t{1} << row % kRowsInGroup; };
  std::uint64_t* const used = block.used.data();
  std::ranges::fill(block.used, 0);
  for (const Id row : mentions) used[row / kRowsInGroup] |= bit(row);
  block.rows.clear();
  for (std::size_t group = 0; group < block.used.size(); ++group) {
    block.used_before[group] = static_cast<Slot>(block.rows.size());
    for_each_bit(used[group], [&](std::size_t at) HWY_ATTR {
      block.rows.push_back(static_cast<Id>(group * kRowsInGroup + at));
    });
  }
  for (std::size_t i = 0; i < mentions.size(); ++i) {
    const std::size_t group = mentions[i] / kRowsInGroup;
    slots[i] = block.used_before[group] + hwy::PopCount(used[group] & (bit(mentions[i]) - 1));
  }
}

void copy_used(const RowFormat& format, std::span<const Id> mentions, Rows table, Rows copies,
               std::span<Slot> slots, BlockChanges& block) {
  number_rows(mentions, slots, block);
  const std::span<const Id> rows = block.rows;
  const std::size_t width = format.columns + format.state;
  for (Slot slot = 0; slot < rows.size(); ++slot) {
    const float* const row = table[rows[slot]];
    const float* const later = table[rows[std::min(slot + kRowsAhead, rows.size() - 1)]];
    float* const copy = copies[slot];
    for (std::size_t at = 0; at < width; at += kLanes) {
      __builtin_prefetch(later + at);
      store(load(row + at), copy + at);
    }
  }
}

void record(const RowFormat& shared, Rows table, Rows copies, BlockChanges& block) {
  const RowFormat format = shared;  // A local copy need not be read again after each store.
  const std::span<const Id> rows = block.rows;
  const std::size_t bytes = format.bytes();
  if (block.serialized.size() < rows.size() * bytes) block.serialized.resize(rows.size() * bytes);
  char* serialized = block.serialized.data();
  for (Slot slot = 0; slot < rows.size(); ++slot, serialized += bytes) {
    prefetch_bytes(table[rows[std::min(slot + kRowsAhead, rows.size() - 1)]],
                   (format.columns + format.state) * sizeof(float));
    const auto change = [row = table[rows[slot]], copy = copies[slot]](std::size_t at)
                            HWY_ATTR { return hn::Sub(load(copy + at), load(row + at)); };
    quantise(
        format, change, [=](std::size_t at) HWY_ATTR { return change(format.columns + at); },
        serialized);
  }
}

HWY_INLINE void merge_row(RowFormat format, std::span<const char* const> changes, float* row,
                          float* sum) {
  if (changes.size() == 1) {
    const Compact change(format, changes[0]);
    for (std::size_t at = 0; at < format.columns; at += kLanes)
      store(hn::Add(load(row + at), change.column(at)), row + at);
  } else {
    Floats squares = hn::Zero(kFloats);
    for (std::size_t at = 0; at < format.columns; at += kLanes) {
      Floats steps = hn::Zero(kFloats);
      Floats own_squares = hn::Zero(kFloats);
      for (const char* const change : changes) {
        const Floats step = Compact(format, change).column(at);
        steps = hn::Add(steps, step);
        own_squares = hn::MulAdd(step, step, own_squares);
      }
      store(steps, sum + at);
      squares = hn::Add(squares, own_squares);
    }
    add_damped(sum, changes.size(), sum_of(squares), format.columns, row);
  }
  float* const state = row + format.columns;
  for (std::size_t at = 0; at < format.state; at += kLanes) {
    Floats total = load(state + at);
    for (const char* const change : changes)
      total = hn::Add(total, Compact(format, change).state(at));
    store(total, state + at);
  }
}

void merge_groups(const RowFormat& shared, std::span<const BlockChanges> blocks, Range groups,
                  Rows table) {
  const RowFormat format = shared;
  const std::size_t bytes = format.bytes();
  const std::size_t row_bytes = (format.columns + format.state) * sizeof(float);
  const auto sum = zeros<float>(format.columns);
  std::array<std::array<const char*, kMostMergedBlocks>, kRowsInGroup> changes;
  for (std::size_t group = groups.first; group < groups.last; ++group) {
    std::array<std::uint8_t, kRowsInGroup> counts{};
    std::uint64_t changed = 0;
    for (const BlockChanges& block : blocks) {
      const char* change = block.serialized.data() + block.used_before[group] * bytes;
      changed |= block.used[group];
      for_each_bit(block.used[group], [&](std::size_t at) HWY_ATTR {
        prefetch_bytes(change, bytes);
        changes[at][counts[at]++] = change;
        change += bytes;
      });
    }
    const Rows rows = {table[static_cast<Slot>(group * kRowsInGroup)], table.stride};
    std::uint64_t ahead = changed;
    const auto prefetch_next = [&]() HWY_ATTR {
      if (ahead != 0) prefetch_bytes(rows[std::countr_zero(ahead)], row_bytes);
      ahead &= ahead - 1;
    };
    for (std::size_t i = 0; i < kRowsAhead; ++i) prefetch_next();
    for_each_bit(changed, [&](std::size_t at) HWY_ATTR {
      prefetch_next();
      merge_row(format, std::span(changes[at]).first(counts[at]), rows[at], sum.get());
    });
  }
}

}  // namespace
}  // namespace firth::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace firth {

HWY_EXPORT(copy_used);
HWY_EXPORT(record);
HWY_EXPORT(merge_groups);

void copy_rows(const RowFormat& format, std::span<const Id> mentions, Rows table, Rows copies,
               std::span<Slot> slots, BlockChanges& block) {
  HWY_DYNAMIC_DISPATCH(copy_used)(format, mentions, table, copies, slots, block);
}

void record_changes(const RowFormat& format, Rows table, Rows copies, BlockChanges& block) {
  HWY_DYNAMIC_DISPATCH(record)(format, table, copies, block);
}

void merge_blocks(const RowFormat& format, std::span<const BlockChanges> blocks, Range groups,
                  Rows table) {
  HWY_DYNAMIC_DISPATCH(merge_groups)(format, blocks, groups, table);
}

}  // namespace firth
#endif
