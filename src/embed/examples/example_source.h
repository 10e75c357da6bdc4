// A source of examples, which is the main thing that tells one kind of vector model from another.
#pragma once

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

  // An epoch's blocks depend on neither threads nor ranks. Each belongs to one rank.
  virtual std::size_t blocks() const = 0;
  virtual Range own_blocks() const = 0;

  virtual std::uint64_t tokens() const = 0;  // In an epoch.
  // False if the input has no example, even without subsampling. All ranks call it together.
  virtual bool has_examples(const Communicator& /*comm*/) const { return true; }

  // Fills the batch's text, for one of the rank's own blocks.
  virtual void load(ExampleBatch& /*batch*/) const {}
  // From the task and the text, fills the inputs, the targets, and the steps but for their
  // outputs.
  virtual void arrange(ExampleBatch& batch, Random& random) const = 0;

  // For a GPU, which does all that itself. Copies what it needs, and makes the job this source's.
  virtual GpuLoader feed(gpu::VectorJob& job, gpu::Memory& memory) const = 0;
};

}  // namespace firth
