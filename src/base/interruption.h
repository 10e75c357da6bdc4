// Lets a front end abandon any long job, also where there is no progress to report.
#pragma once

#include <functional>

#include "base/stopwatch.h"

namespace firth {

// While it lives, jobs that this thread runs call `check` about twenty times a second. That may
// throw, and the job then ends with no file half written.
class Interruption {
 public:
  explicit Interruption(std::function<void()> check);
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;
  ~Interruption();

  // For long loops. It costs about as much as reading the clock.
  static void point();

 private:
  std::function<void()> check_;
  Interruption* outer_;
  Stopwatch since_checked_;
};

}  // namespace firth
