// A sample of things that are in some order, as keys are by frequency.
#pragma once

#include <vector>

#include "base/random.h"
#include "base/range.h"

namespace firth {

// One random index from each of `size` even parts of the population, or all if there are fewer. It
// is the same in every run.
inline std::vector<std::size_t> stratified_sample(std::size_t population, std::size_t size) {
  std::vector<std::size_t> sample(std::min(size, population));
  Random random(population, Stream::kSample);
  for (std::size_t i = 0; i < sample.size(); ++i) {
    const Range part = even_part(population, i, sample.size());
    sample[i] = part.first + random.below(part.size());
  }
  return sample;
}

}  // namespace firth
