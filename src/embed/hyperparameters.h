// How any kind of vectors is learned, with no setting left to its default.
#pragma once

#include <algorithm>

#include "firth/options.h"

namespace firth {

struct Hyperparameters : StartOptions, VectorOptions {
  bool bag = false;          // A step scores the mean of its inputs.
  bool full_radius = false;  // Every window is as wide as it may be.
  // About how many outputs an input row meets each time that a batch names it.
  std::size_t steps_per_input = 1;
  std::size_t merge_haste = 1;          // Replicas are merged after so many times fewer steps.
  std::size_t negatives_shared_by = 0;  // As in `Objective::choose_outputs`.

  float rate_at(double share_of_run) const {
    const bool steady = optimizer == Optimizer::kAdagrad;
    return static_cast<float>(rate.value() * (steady ? 1 : std::max(1 - share_of_run, 1e-4)));
  }
};

}  // namespace firth
