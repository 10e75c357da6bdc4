// A source of examples: all that tells one kind of vector model from another.
#pragma once

#include "base/random.h"
#include "base/share.h"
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

  // Fills the plan's text, for one of the rank's own blocks.
  virtual void load(Plan& plan) const = 0;
  // From the task and the text, fills the inputs, the targets, and the rounds but for their
  // outputs.
  virtual void arrange(Plan& plan, Random& random) const = 0;
};

}  // namespace firth
