// Comparing two models of vectors, such as those of two decades or two sources.
#pragma once

#include "firth/model.h"

namespace firth {

struct AlignOptions {
  std::int64_t top = 20;
  // Rare keys differ by chance, so only this many of the most frequent shared keys may be listed.
  std::int64_t max_vocab = 5'000;
};

struct Alignment {
  VectorModel model;         // Rotated. The cosines among its own keys are as they were.
  std::uint64_t shared = 0;  // Keys that are trained in both models.
  double mean_cosine = 0;    // Between those keys' vectors in the two models, after the rotation.
  std::vector<Neighbour> changed;  // The keys with the lowest such cosine, lowest first.
};

// Rotates `model` so that its vectors lie as near as they can to those of the same keys in
// `target`, and saves it if `output` is not empty.
Alignment align(const VectorModel& model, const VectorModel& target, const Path& output = {},
                const AlignOptions& options = {}, const Monitor& monitor = {});

}  // namespace firth
