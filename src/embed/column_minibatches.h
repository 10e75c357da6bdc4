// Cuts a batch into minibatches for column placement, which pays one all-reduce for each.
#pragma once

#include <vector>

#include "kernels/window.h"

namespace firth {

// One for each thread.
class ColumnMinibatches {
 public:
  // No slot is as high as `slots`.
  ColumnMinibatches(std::size_t slots, CompleteScores all_reduce)
      : uses_(slots), all_reduce_(std::move(all_reduce)) {}

  double train(const WindowBatch& batch) {
    return train_windows_by_columns(batch, minibatch_ends(batch), all_reduce_);
  }

 private:
  std::vector<std::size_t> minibatch_ends(const WindowBatch& batch);
  std::size_t minibatch_length(const WindowBatch& batch);

  std::vector<std::uint32_t> uses_;  // Scratch for counting slots; zeros between calls.
  CompleteScores all_reduce_;
};

}  // namespace firth
