// The kernel of the recommender. An example pools a user's earlier items into one vector, and
// scores that against the items that came next by a sampled softmax (Jean et al., 2015). The
// examples of a minibatch share their negatives, so nearly all the work is three matrix products.
// An item has one vector, as history and as target, and each of a minibatch's rows takes one step
// of AdaGrad.
//
// Threads that share rows race on them by design, as in window.h.
#pragma once

#include <vector>

#include "kernels/window.h"

namespace firth {

inline constexpr std::size_t kHistoryMinibatch = 128;  // Examples.

// A block's examples. Each minibatch numbers its distinct rows from 0, items before attributes, and
// a `row` here is such a number.
struct HistoryExamples {
  struct Member {
    std::uint32_t row;
    float weight;
    std::uint32_t age;  // Which of the learned weights of recency multiplies it.
  };
  struct Target {
    std::uint32_t row;
    float weight;
  };
  // An item's vector is its own row plus its attributes' weighted rows.
  struct Link {
    std::uint32_t item;
    std::uint32_t attribute;
    float weight;
  };
  // Where each ends, and the next begins. The first entry is all zeros.
  struct ExampleEnd {
    std::uint32_t members;
    std::uint32_t targets;
  };
  struct MinibatchEnd {
    std::uint32_t rows;
    std::uint32_t links;
  };

  std::vector<Member> members;
  std::vector<Target> targets;
  std::vector<ExampleEnd> examples = {{}};

  std::vector<MinibatchEnd> minibatches = {{}};
  std::vector<Link> links;               // Those of one item are together.
  std::vector<std::uint32_t> negatives;  // As many for each minibatch.
  std::vector<float> gains;              // For each row, the share of the rate that it takes.
  // Dropout: for each 16 columns of each example, a bit for those that are kept, and doubled.
  std::vector<std::uint16_t> kept;
  std::uint64_t predictions = 0;

  std::size_t size() const { return examples.size() - 1; }
};

struct HistoryBatch {
  std::size_t dim = 0;
  const HistoryExamples& examples;
  Rows rows;
  std::span<const Slot> slots;  // Of each minibatch's rows in turn.
  // An age's weight is the exponential of the first number in its row.
  Rows age_rows;
  std::span<const Slot> age_slots;
  std::span<const float> age_gains;
  float rate = 0;
};

// Returns the sum over the examples of their targets' mean loss, or NaN if a score was not finite.
// It enlarges the scratch if need be.
double train_histories(const HistoryBatch& batch, Matrix<float>& scratch);

}  // namespace firth
