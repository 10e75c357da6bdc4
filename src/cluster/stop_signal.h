// Lets any rank ask all the others to pause, without waiting for them.
#pragma once

#include <utility>

#include "cluster/communicator.h"

namespace firth {

class StopSignal {
 public:
  explicit StopSignal(const Group& group) : requests_(group), votes_(group) {}

  void raise() {
    if (std::exchange(raised_, true)) return;
    for (std::size_t to = 0; to < requests_.size(); ++to) requests_.send(to, "");
  }

  bool is_raised() const { return requests_.has_message(); }

  // All ranks call it together.
  void reset() {
    const std::vector<bool> raised = votes_.all_gather(std::exchange(raised_, false));
    for (std::size_t from = 0; from < raised.size(); ++from) {
      if (raised[from]) requests_.receive(from);
    }
  }

 private:
  Communicator requests_;
  Communicator votes_;
  bool raised_ = false;
};

}  // namespace firth
