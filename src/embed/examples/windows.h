// Turns sequences of ids into steps, as word2vec does: it subsamples frequent ids, and gives each
// of the rest a window of random radius.
#pragma once

#include <algorithm>
#include <vector>

#include "base/random.h"
#include "base/range.h"
#include "embed/examples/example_batch.h"
#include "embed/hyperparameters.h"

namespace firth {

// The chance that an occurrence is kept, by word2vec.c's rule, for a key with `share` of the text.
double keep_probability(double share, double subsample);

// About how many tokens make one block. Checkpoints depend on it, so it must never change.
std::size_t block_length(const Hyperparameters& hyper);

// How many tokens past a block's ends to read, so that its windows are full after subsampling.
inline std::size_t window_margin(const Hyperparameters& hyper) { return 32 + 8 * hyper.window; }

// Threads may share it.
class Windows {
 public:
  Windows(std::span<const std::uint64_t> frequencies, const Hyperparameters& hyper);

  // The batch's inputs are sequences with `kEndOfRecord` between them. Those at the positions
  // `centres` are predicted from their neighbours in the same sequence.
  void make_examples(ExampleBatch& batch, Range centres, Random& random) const;

  // The same, with a document's row among each step's inputs: `documents` has one for each
  // sequence. Without `with_words`, it is the only input.
  void make_examples(ExampleBatch& batch, Range centres, std::span<const Id> documents,
                     bool with_words, Random& random) const;

  std::span<const std::uint32_t> keep_below() const { return keep_below_; }

  // Positions among the ids that subsampling kept.
  struct Layout {
    std::vector<std::uint32_t> ends;  // Of each sequence.
    std::uint32_t first_centre;
    std::uint32_t last_centre;
  };
  // Drops frequent ids, and the ends of sequences, from `ids`. For sources that make their own
  // steps.
  Layout subsample(std::vector<Id>& ids, Range centres, Random& random) const;

 private:
  Step window(std::uint32_t start, std::uint32_t centre, std::uint32_t end, Random& random) const;
  void add_steps(Step step, ExampleBatch& batch) const;

  std::uint32_t window_;
  bool full_radius_;
  std::uint32_t most_inputs_;
  std::vector<std::uint32_t> keep_below_;  // Each id's chance of being kept, out of 2^32.
};

}  // namespace firth
