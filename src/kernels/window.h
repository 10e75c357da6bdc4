// The window kernel, which trains embeddings with word2vec's logistic loss. One step scores a few
// input rows against a few output rows, and moves both along the gradient. All inputs of a step
// share its negatives, which makes it a small matrix product (pWord2Vec: Ji et al., 2016).
//
// The kernel takes no locks. Threads that share rows race on them by design (Hogwild: Niu et al.,
// 2011), and such races are confined to this file, bags.cc and output_layer.cc.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "base/matrix.h"

namespace firth {

// A row's number in the memory that a kernel was given.
using Slot = std::uint32_t;

// Rows of `padded<float>(dim)` numbers on cache lines. Under AdaGrad each is followed by as many
// sums of squared gradients.
struct Rows {
  float* base = nullptr;
  std::size_t stride = 0;

  float* operator[](Slot slot) const { return base + std::size_t{slot} * stride; }
};

// One window's update.
struct Step {
  // The inputs are those at positions [first, last) of the batch, less the one at `centre`.
  // `centre` must be a position of the batch too, even where it lies outside that range.
  std::uint32_t first;
  std::uint32_t centre;
  std::uint32_t last;
  std::uint32_t outputs;  // How many it has. They follow those of the step before it.

  std::uint32_t inputs() const { return last - first - (first <= centre && centre < last ? 1 : 0); }
};

// The most inputs of a step that scores them one by one. An output takes the sum of all their
// gradients in one step, and more would make that step unstable. An averaged step has no limit.
inline constexpr std::size_t kMaxSeparateInputs = 16;

// Added to AdaGrad's sum of squares. It bounds the first steps of a row.
inline constexpr float kAdagradFloor = 0.01F;

struct WindowBatch {
  std::size_t dim = 0;
  Rows input_rows;
  Rows output_rows;
  std::span<const Slot> inputs;
  std::span<const Slot> outputs;
  std::span<const std::int8_t> signs;  // Per output: 1 for a true one, -1 for a false, 0 to skip.
  std::span<const Step> steps;         // Each has at least one input and one output.
  std::size_t radius = 0;              // How far inputs lie past a centre; only guides prefetching.
  bool average = false;                // Score the inputs' mean, not each input.
  bool adagrad = false;
  bool copy_hot_rows = false;  // See hot_rows-inl.h. Not with column placement.
  float first_rate = 0;        // The rate moves evenly from the first step to the last.
  float last_rate = 0;
};

// Takes the steps in order. Returns the sum of their losses, or NaN if a score was not finite.
double train_windows(const WindowBatch& batch);

// For column placement, where a rank has only some columns of each row. It scores a minibatch, the
// steps up to the next of `ends`; lets `complete` add the other ranks' partial dot products to
// those scores, by an all-reduce; and then updates the rows.
using CompleteScores = std::function<void(std::span<float>)>;
double train_windows_by_columns(const WindowBatch& batch, std::span<const std::size_t> ends,
                                const CompleteScores& complete);

}  // namespace firth
