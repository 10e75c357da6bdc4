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
  Rows pooled;  // Scratch, with a row for each bag.
  Rows before;  // Likewise.
};

// Writes each bag's weighted sum to both `pooled` and `before`.
void pool_bags(const BagBatch& batch);

// Moves each bag's rows by the least that changes their weighted sum by `pooled` less `before`. So
// in a mean, every row takes the whole change, as in fastText.
void scatter_changes(const BagBatch& batch);

}  // namespace firth
