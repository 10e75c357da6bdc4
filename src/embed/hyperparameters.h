// The settings of a vector model, resolved: unlike the public options, none can be unset.
#pragma once

#include <algorithm>

#include "firth/options.h"

namespace firth {

struct Hyperparameters {
  // Throws `std::bad_optional_access` if a default is still unresolved.
  Hyperparameters(const VectorOptions& options, const StartOptions& start)
      : dim(options.dim.value()),
        window(options.window),
        negative(options.negative.value()),
        negative_power(options.negative_power),
        hierarchical(options.hierarchical),
        sampling(options.sampling),
        subsample(options.subsample.value()),
        epochs((options.epochs > 0 ? std::optional(options.epochs) : std::nullopt).value()),
        rate(options.rate.value()),
        adagrad(options.optimizer.value() == Optimizer::kAdagrad),
        seed(start.seed),
        deterministic(start.deterministic) {}

  // The learning rate: SGD's falls linearly over the run, and AdaGrad's stays.
  float rate_at(double share_of_run) const {
    return static_cast<float>(rate * (adagrad ? 1 : std::max(1 - share_of_run, 1e-4)));
  }

  std::size_t dim;
  std::size_t window;
  std::size_t negative;
  double negative_power;
  bool hierarchical;
  Sampling sampling;
  double subsample;
  std::size_t epochs;
  double rate;
  bool adagrad;
  std::uint64_t seed;
  bool deterministic;

  // A kind of model sets the rest.
  bool average = false;      // Score the mean of a step's inputs, as CBOW does, and not each one.
  bool full_radius = false;  // Every window has the largest radius, in place of a random one.
  // Consecutive steps keep the same negatives while they have at most this many inputs in all.
  std::size_t negatives_shared_by = 0;
};

}  // namespace firth
