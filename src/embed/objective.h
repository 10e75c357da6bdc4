// A loss: which outputs each example is scored against, and the kernel that follows the gradient.
#pragma once

#include "base/random.h"
#include "embed/examples/example_batch.h"
#include "firth/store.h"

namespace firth {

class ColumnMinibatches;

// What an executor has made of `ExampleBatch::rows` for one table: memory, and a slot for each.
struct LeasedRows {
  Rows rows;
  std::span<const Slot> slots;
};

// What an executor keeps for the kernels of one thread.
struct Workspace {
  std::size_t dim = 0;                   // The columns of each row that this rank has.
  bool copy_hot_rows = false;            // Many threads are writing the same rows.
  ColumnMinibatches* columns = nullptr;  // Set under column placement.
  Matrix<float> scratch;
};

// Threads may share it.
class Objective {
 public:
  Objective() = default;
  Objective(const Objective&) = delete;
  Objective& operator=(const Objective&) = delete;
  virtual ~Objective() = default;

  // Gives each step of the batch its outputs.
  virtual void choose_outputs(ExampleBatch& batch, Random& random) const = 0;

  // Updates the rows. Returns the sum of the examples' losses, or NaN if a score was not finite.
  virtual double train(const ExampleBatch& batch, std::span<const LeasedRows> tables,
                       Workspace& workspace) const = 0;

  // The most that an example costs, on average, in a model that has learned nothing.
  virtual double guessing_loss() const = 0;
};

}  // namespace firth
