// What is the same however a vector model's blocks are run: planning one, and counting it as done.
#pragma once

#include <functional>
#include <memory>

#include "embed/examples/example_source.h"
#include "embed/objective.h"
#include "embed/parameters.h"
#include "embed/schedule.h"
#include "model/trainer.h"

namespace firth {

// Threads may share it.
struct TrainingContext {
  const Hyperparameters& hyper;
  const ExampleSource& examples;
  const Objective& objective;
  Parameters& parameters;
  Schedule& schedule;

  // Completes a batch that has its task and its text.
  void complete(ExampleBatch& batch) const;
  WindowBatch batch(const ExampleBatch& batch, Rows input_rows, std::span<const Slot> inputs,
                    Rows output_rows, std::span<const Slot> outputs) const;
  void finish(const ExampleBatch& batch, double loss) const;
};

// Runs the rest of an epoch's blocks, or pauses soon after `keep_going` returns false.
class Executor {
 public:
  Executor() = default;
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;
  virtual ~Executor() = default;

  virtual void run(const std::function<bool()>& keep_going) = 0;
  // Brings the parameters up to date, if they are trained elsewhere.
  virtual void fetch() {}
  virtual double seconds_waiting() const { return 0; }  // Outside the store.
};

// Each thread takes a block whenever it is free, and works on the store's rows.
std::unique_ptr<Executor> make_hogwild_executor(const TrainingContext& context,
                                                const Resources& resources);
// Logical workers work on copies of the rows, which are merged in a fixed order.
std::unique_ptr<Executor> make_deterministic_executor(const TrainingContext& context,
                                                      const Resources& resources);
// Every rank runs every block, on its own columns of the rows.
std::unique_ptr<Executor> make_column_executor(const TrainingContext& context,
                                               const Resources& resources);
// The rows stay on a GPU, which makes its own batches for many blocks at a time.
std::unique_ptr<Executor> make_gpu_executor(const TrainingContext& context,
                                            std::span<const std::uint64_t> frequencies,
                                            const Resources& resources);

}  // namespace firth
