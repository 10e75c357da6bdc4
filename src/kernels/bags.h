// Inputs that are weighted bags of rows. Each bag is pooled into one scratch row, another kernel
// trains on the scratch rows, and their changes then go back to the bags' rows. That costs a gather
// and a scatter for each bag, however often the batch uses it.
#pragma once

#include "kernels/window.h"

namespace firth {

struct BagBatch {
  std::size_t dim = 0;
  // AdaGrad's sums for a bag are those of its first row, which should be in no other bag.
  bool adagrad = false;
  Rows table;
  std::span<const std::uint32_t> offsets;  // Bag b is [offsets[b], offsets[b + 1]) of the next two.
  std::span<const Slot> rows;
  std::span<const float> weights;
  std::span<const float> gains;
  Rows pooled;  // Scratch, with a row for each bag.
  Rows before;  // Likewise.
};

// Writes each bag's weighted sum to both `pooled` and `before`.
void pool_bags(const BagBatch& batch);

// Adds to each of a bag's rows its gain times the bag's change, which is `pooled` less `before`.
void scatter_changes(const BagBatch& batch);

}  // namespace firth
