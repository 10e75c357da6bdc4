// Moving rows along their gradients, once the scores have been turned into errors: each is the
// label less the predicted probability, times SGD's rate.
#if defined(FIRTH_KERNELS_UPDATES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FIRTH_KERNELS_UPDATES_INL_H
#undef FIRTH_KERNELS_UPDATES_INL_H
#else
#define FIRTH_KERNELS_UPDATES_INL_H
#endif

#include "kernels/dots-inl.h"
#include "kernels/window.h"

HWY_BEFORE_NAMESPACE();
namespace firth::HWY_NAMESPACE {

// An optimiser is how a gradient reaches a row. A kernel sums the gradient on top of `start(row)`
// and passes the sum to `finish`, which lets SGD sum straight into the row.
struct Sgd {
  float rate;
  std::size_t state_offset;  // It has no state.

  float error_scale() const { return rate; }
  static HWY_INLINE Floats start(Floats row) { return row; }
  static HWY_INLINE void finish(float* at, Floats sum) { store(sum, at); }
  static HWY_INLINE void apply(float* at, Floats gradient) {
    finish(at, hn::Add(load(at), gradient));
  }
  static HWY_INLINE void prefetch(const float* at) { prefetch_to_write(at); }
};

struct Adagrad {
  float rate;
  std::size_t state_offset;

  static float error_scale() { return 1; }
  static HWY_INLINE Floats start(Floats /*row*/) { return hn::Zero(kFloats); }
  HWY_INLINE void finish(float* at, Floats sum) const { apply(at, sum); }
  HWY_INLINE void apply(float* at, Floats gradient) const {
    const Floats squares = hn::MulAdd(gradient, gradient, load(at + state_offset));
    store(squares, at + state_offset);
    const Floats scale = hn::ApproximateReciprocalSqrt(hn::Add(squares, splat(kAdagradFloor)));
    store(hn::MulAdd(hn::Mul(gradient, splat(rate)), scale, load(at)), at);
  }
  HWY_INLINE void prefetch(const float* at) const {
    prefetch_to_write(at);
    prefetch_to_write(at + state_offset);
  }
};

// How many outputs ahead of its use a row is asked for: about two steps.
constexpr std::size_t kOutputsAhead = 12;

// Up to `kTile` outputs of a step.
struct Tile {
  alignas(kCacheLine) float errors[kMaxSeparateInputs *
                                   kLine];  // A line for each input; scores at first.
  const std::int8_t* signs;
  float* const* rows;  // Those of later tiles follow.
  const float* upcoming_input;
  std::size_t size;
};

// Asking for a line of each row at a time, between slices of arithmetic, hides the wait for memory;
// asking for whole rows at once overflows the processor's queue of misses and stalls.
template <std::size_t kOutputs, class Optimizer>
HWY_INLINE void prefetch_upcoming(const Tile& tile, std::size_t at, Optimizer optimizer) {
  if (at % kFloatsPerCacheLine != 0) return;
  optimizer.prefetch(tile.upcoming_input + at);
  FIRTH_UNROLLED for (std::size_t o = 0; o < kOutputs; ++o)
    optimizer.prefetch(tile.rows[kOutputsAhead + o] + at);
}

struct Inputs {
  float* const* rows;
  std::size_t count;
  std::size_t width;  // The dimension, rounded up to whole vectors.
  // Scratch. Separate inputs collect their gradients here over all tiles but the last, so that
  // every tile sees them as they were scored. An averaged step keeps its mean here.
  float* carry;
};

// For one slice of the columns, holds the outputs and their gradients in registers and streams the
// inputs past them. Rows are read again just before they are written, so that one named twice in a
// step gets both updates.
template <std::size_t kOutputs, std::size_t kVectors, bool kFirst, bool kLast, class Optimizer>
HWY_INLINE void update_slice(const Tile& tile, float* const* rows, const Inputs& inputs,
                             std::size_t count, std::size_t at, Optimizer optimizer) {
  Floats outputs[kOutputs][kVectors];
  Floats gradients[kOutputs][kVectors];
  FIRTH_UNROLLED for (std::size_t v = 0; v < kVectors; ++v) {
    prefetch_upcoming<kOutputs>(tile, at + v * kLanes, optimizer);
    FIRTH_UNROLLED for (std::size_t o = 0; o < kOutputs; ++o) {
      outputs[o][v] = load(rows[o] + at + v * kLanes);
      gradients[o][v] = hn::Zero(kFloats);
    }
  }
  float* carry = inputs.carry + at * count;
  for (std::size_t i = 0; i < count; ++i, carry += kVectors * kLanes) {
    float* const row = inputs.rows[i] + at;
    Floats x[kVectors];
    Floats sum[kVectors];
    FIRTH_UNROLLED for (std::size_t v = 0; v < kVectors; ++v) {
      x[v] = in_register(load(row + v * kLanes));
      sum[v] = kLast ? optimizer.start(x[v]) : splat(0);
      if constexpr (!kFirst && kLast) sum[v] = hn::Add(sum[v], load(carry + v * kLanes));
      if constexpr (!kFirst && !kLast) sum[v] = load(carry + v * kLanes);
    }
    Floats odd[kVectors];  // Two accumulators halve the chain of dependent multiply-adds.
    FIRTH_UNROLLED for (std::size_t o = 0; o < kOutputs; ++o) {
      const Floats error = splat(tile.errors[i * kLine + o]);
      FIRTH_UNROLLED for (std::size_t v = 0; v < kVectors; ++v) {
        if (o % 2 == 0) {
          sum[v] = hn::MulAdd(error, outputs[o][v], sum[v]);
        } else {
          odd[v] =
              o == 1 ? hn::Mul(error, outputs[o][v]) : hn::MulAdd(error, outputs[o][v], odd[v]);
        }
        gradients[o][v] = hn::MulAdd(error, x[v], gradients[o][v]);
      }
    }
    FIRTH_UNROLLED for (std::size_t v = 0; v < kVectors; ++v) {
      if constexpr (kOutputs > 1) sum[v] = hn::Add(sum[v], odd[v]);
      if constexpr (kLast) {
        optimizer.finish(row + v * kLanes, sum[v]);
      } else {
        store(sum[v], carry + v * kLanes);
      }
    }
  }
  FIRTH_UNROLLED for (std::size_t o = 0; o < kOutputs; ++o) {
    FIRTH_UNROLLED for (std::size_t v = 0; v < kVectors; ++v) {
      optimizer.apply(rows[o] + at + v * kLanes, gradients[o][v]);
    }
  }
}

template <std::size_t kOutputs, bool kFirst, bool kLast, class Optimizer>
HWY_NOINLINE void update_separate(const Tile& tile, const Inputs inputs, Optimizer optimizer) {
  constexpr std::size_t kVectors = kRegisters / 16;
  const std::size_t width = inputs.width;
  const std::size_t count = inputs.count;
  float* rows[kOutputs];  // A local copy, which the compiler knows that no store can change.
  FIRTH_UNROLLED for (std::size_t o = 0; o < kOutputs; ++o)
    rows[o] = tile.rows[o];
  if (count == 0) __builtin_unreachable();
  std::size_t at = 0;
  for (; at + kVectors * kLanes <= width; at += kVectors * kLanes) {
    update_slice<kOutputs, kVectors, kFirst, kLast>(tile, rows, inputs, count, at, optimizer);
  }
  if (kVectors > 1 && at < width) {
    update_slice<kOutputs, 1, kFirst, kLast>(tile, rows, inputs, count, at, optimizer);
  }
}

template <std::size_t kVectors>
HWY_INLINE void average_slice(const Inputs& bag, std::size_t at, float share) {
  Floats sums[kVectors];
  FIRTH_UNROLLED for (std::size_t v = 0; v < kVectors; ++v)
    sums[v] = load(bag.rows[0] + at + v * kLanes);
  for (std::size_t i = 1; i < bag.count; ++i) {
    const float* const row = bag.rows[i] + at;
    FIRTH_UNROLLED for (std::size_t v = 0; v < kVectors; ++v)
      sums[v] = hn::Add(sums[v], load(row + v * kLanes));
  }
  float* const mean = bag.carry + at;
  FIRTH_UNROLLED for (std::size_t v = 0; v < kVectors; ++v)
    store(hn::Mul(sums[v], splat(share)), mean + v * kLanes);
}

HWY_INLINE void average_bag(const Inputs bag, float share) {
  std::size_t at = 0;
  for (; at + 8 * kLanes <= bag.width; at += 8 * kLanes) average_slice<8>(bag, at, share);
  for (; at + 4 * kLanes <= bag.width; at += 4 * kLanes) average_slice<4>(bag, at, share);
  for (; at < bag.width; at += kLanes) average_slice<1>(bag, at, share);
}

// In an averaged step, a slice of the mean and of the mean's gradient stay in registers instead,
// and the outputs stream past them. Each member then gets its share of that gradient. word2vec.c
// gives each the whole, which is not the gradient of its loss (Irsoy, Benton and Stratos, 2021).
template <std::size_t kVectors, class Optimizer>
HWY_INLINE void update_bag_slice(std::span<const Tile> tiles, const Inputs& bag, std::size_t at,
                                 float share, Optimizer optimizer) {
  const auto starts_line = [](std::size_t v) { return v * kLanes % kFloatsPerCacheLine == 0; };
  Floats mean[kVectors];
  Floats sum[kVectors];
  FIRTH_UNROLLED for (std::size_t v = 0; v < kVectors; ++v) {
    mean[v] = in_register(load(bag.carry + at + v * kLanes));
    sum[v] = hn::Zero(kFloats);
    if (starts_line(v)) optimizer.prefetch(tiles[0].upcoming_input + at + v * kLanes);
  }
  for (const Tile& tile : tiles) {
    const std::size_t size = tile.size;
    for (std::size_t o = 0; o < size; ++o) {
      const Floats error = splat(tile.errors[o]);
      float* const row = tile.rows[o] + at;
      const float* const upcoming = tile.rows[kOutputsAhead + o] + at;
      FIRTH_UNROLLED for (std::size_t v = 0; v < kVectors; ++v) {
        const Floats output = in_register(load(row + v * kLanes));
        sum[v] = hn::MulAdd(error, output, sum[v]);
        optimizer.finish(row + v * kLanes, hn::MulAdd(error, mean[v], optimizer.start(output)));
        if (starts_line(v)) optimizer.prefetch(upcoming + v * kLanes);
      }
    }
  }
  FIRTH_UNROLLED for (Floats& each : sum)
    each = hn::Mul(each, splat(share));
  for (std::size_t i = 0; i < bag.count; ++i) {
    float* const row = bag.rows[i] + at;
    FIRTH_UNROLLED for (std::size_t v = 0; v < kVectors; ++v)
      optimizer.apply(row + v * kLanes, sum[v]);
  }
}

template <class Optimizer>
HWY_NOINLINE void update_bag(std::span<const Tile> tiles, const Inputs bag, float share,
                             Optimizer optimizer) {
  std::size_t at = 0;
  for (; at + 4 * kLanes <= bag.width; at += 4 * kLanes)
    update_bag_slice<4>(tiles, bag, at, share, optimizer);
  for (; at < bag.width; at += kLanes) update_bag_slice<1>(tiles, bag, at, share, optimizer);
}

}  // namespace firth::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
