// Lets any rank ask all the others to pause, without waiting for them.
#pragma once

#include <utility>

#include "cluster/communicator.h"

namespace firth {

class StopSignal {
 public:
  explicit StopSignal(const Group& group) : bell_(group), count_(group) {}

  void raise() {
    if (std::exchange(raised_, true)) return;
    for (std::size_t to = 0; to < bell_.size(); ++to) bell_.send(to, "");
  }

  bool is_raised() const { return bell_.has_message(); }

  // All ranks call it together.
  void reset() {
    const std::vector<bool> raised = count_.all_gather(std::exchange(raised_, false));
    for (std::size_t from = 0; from < raised.size(); ++from) {
      if (raised[from]) bell_.receive(from);
    }
  }

 private:
  Communicator bell_;
  Communicator count_;
  bool raised_ = false;
};

}  // namespace firth
