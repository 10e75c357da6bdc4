// A source of examples, which is the main thing that tells one kind of vector model from another.
#pragma once

#include "base/random.h"
#include "base/share.h"
#include "cluster/channel.h"
#include "embed/feed.h"
#include "embed/plan.h"

namespace firth {

// Threads may share it.
class Examples {
 public:
  Examples() = default;
  Examples(const Examples&) = delete;
  Examples& operator=(const Examples&) = delete;
  virtual ~Examples() = default;

  // An epoch's blocks depend on neither threads nor ranks. Each belongs to one rank.
  virtual std::size_t blocks() const = 0;
  virtual Share own_blocks() const = 0;

  virtual std::uint64_t tokens() const = 0;  // In an epoch.
  // False if the input has no example, even without subsampling. All ranks call it together.
  virtual bool has_examples(const Channel& /*channel*/) const { return true; }

  // Fills the plan's text, for one of the rank's own blocks.
  virtual void load(Plan& /*plan*/) const {}
  // From the task and the text, fills the inputs, the targets, and the rounds but for their
  // outputs.
  virtual void arrange(Plan& plan, Random& random) const = 0;

  // For a GPU, which does all that itself. Copies what it needs, and makes the job this source's.
  virtual Feed feed(gpu::VectorJob& job, gpu::Memory& memory) const = 0;
};

}  // namespace firth
