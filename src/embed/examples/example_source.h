// Where a model's examples come from: text, random walks or edges. An epoch is cut into blocks, and
// the source turns one block at a time into an `ExampleBatch`.
#pragma once

#include <optional>

#include "base/random.h"
#include "base/range.h"
#include "cluster/communicator.h"
#include "embed/examples/example_batch.h"
#include "embed/examples/gpu_loader.h"

namespace firth {

// Threads may share it.
class ExampleSource {
 public:
  ExampleSource() = default;
  ExampleSource(const ExampleSource&) = delete;
  ExampleSource& operator=(const ExampleSource&) = delete;
  virtual ~ExampleSource() = default;

  // The blocks must depend on neither threads nor ranks, since a checkpoint lists the finished
  // ones.
  virtual std::size_t blocks() const = 0;
  virtual Range own_blocks() const = 0;      // Those that this rank trains.
  virtual std::uint64_t tokens() const = 0;  // In an epoch.

  // False if the input has no example, even without subsampling. All ranks call it together.
  virtual bool has_examples(const Communicator& /*comm*/) const { return true; }

  // Reads the `text` of one of the rank's own blocks.
  virtual void load(ExampleBatch& /*batch*/) const {}
  // From the batch's task and text, makes its inputs, steps and targets. A batch is used again and
  // again, so it still holds those of an earlier block.
  virtual void make_examples(ExampleBatch& batch, Random& random) const = 0;

  // A GPU makes its own examples. This copies what it needs for that to the device, and tells the
  // job how to make them. A source without GPU support returns none.
  virtual std::optional<GpuLoader> gpu_loader(gpu::VectorJob& /*job*/,
                                              gpu::Memory& /*memory*/) const {
    return std::nullopt;
  }
};

}  // namespace firth
