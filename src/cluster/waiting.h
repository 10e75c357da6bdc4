// Telling the user that a run on several ranks was bound by their waiting for each other.
#pragma once

#include <string_view>

#include "base/fail.h"
#include "cluster/communicator.h"
#include "firth/monitor.h"

namespace firth {

// All ranks call it together, each with its own seconds. A run of a few seconds is not worth a
// warning.
inline void warn_of_waiting(const Communicator& comm, double seconds_waiting,
                            double seconds_training, std::string_view remedy,
                            const Monitor& monitor) {
  constexpr double kLeastSeconds = 10;
  const double waiting = comm.all_reduce_sum(seconds_waiting);
  const double all = comm.all_reduce_sum(seconds_training);
  if (waiting <= all / 2 || all < kLeastSeconds * static_cast<double>(comm.size())) return;
  warn(monitor,
       "the ranks spent {:.0f}% of training waiting for each other; {}use fewer ranks, give each "
       "cores of its own, or use a faster network",
       100 * waiting / all, remedy);
}

}  // namespace firth
