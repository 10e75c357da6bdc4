// A classifier's step for one text, between pooling its bag and scattering the change: its scores,
// their softmax or logistic loss, and the gradient. Threads race on the output rows by design.
#pragma once

#include "kernels/window.h"

namespace firth {

struct OutputStep {
  // The pooled bag. Its first `padded<float>(dim)` columns are scored against the output rows. If
  // `linear`, a column for each output follows, and is added to that output's score.
  std::size_t dim = 0;
  bool linear = false;
  const float* pooled = nullptr;
  Rows output_rows;
  std::span<const Slot> outputs;  // Unused if `dim` is 0.
  std::span<float> scores;        // One for each output, on a cache line and padded to one.

  bool softmax = false;                    // Or else each output has a logistic loss of its own.
  std::span<const std::uint32_t> targets;  // The positions of the true outputs.
  // A true output's score counts as this much lower, so that training goes on until it leads by
  // that much (softmax-margin: Gimpel and Smith, 2010).
  float margin = 0;
  float rate = 0;
};

// Adds the bag's scores to those that are there.
void score_outputs(const OutputStep& step);

// From those scores, moves the output rows and `moved`, a copy of the pooled bag, down the
// gradient. Returns the loss.
//
// It cannot diverge. Errors are at most 1 and the output rows are clamped, so a step is bounded.
double descend_outputs(const OutputStep& step, float* moved);

}  // namespace firth
