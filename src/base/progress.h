// Progress for any long job. A public call makes a `ProgressReporter`, which turns each
// `Interruption::point` below it into a report. A loop that knows its length makes a
// `ProgressCounter`, which needs no monitor to be passed down to it.
#pragma once

#include <atomic>
#include <cstdint>

#include "base/interruption.h"
#include "firth/monitor.h"

namespace firth {

class ProgressCounter;

// It reports on the thread that made it, and throws `Interrupted` if the monitor asks for a stop.
class ProgressReporter {
 public:
  // `stage` is reported while no counter lives. The monitor must outlive the reporter.
  ProgressReporter(const Monitor& monitor, Progress::Stage stage);
  ProgressReporter(const ProgressReporter&) = delete;
  ProgressReporter& operator=(const ProgressReporter&) = delete;
  ~ProgressReporter();

  // For the job to pass on. While a part of it, such as a reader, reports its own progress to this
  // monitor, the reporter is silent.
  const Monitor& monitor() const { return relay_; }

 private:
  friend class ProgressCounter;
  void report();

  const Monitor& monitor_;
  Progress::Stage stage_;
  Monitor relay_;
  ProgressReporter* outer_;
  const ProgressCounter* counter_ = nullptr;
  Stopwatch since_report_;
  bool relayed_last_ = false;  // Whether the last report was another's.
  Interruption points_;
};

// The steps done of a loop. Of nested counters only the outermost is reported, and without a
// reporter on the thread that makes it, none is.
class ProgressCounter {
 public:
  ProgressCounter(Progress::Stage stage, std::uint64_t steps);
  ProgressCounter(const ProgressCounter&) = delete;
  ProgressCounter& operator=(const ProgressCounter&) = delete;
  ~ProgressCounter();

  // Any thread may call these. They only count: it takes an `Interruption::point` to report.
  void add(std::uint64_t steps = 1) { done_.fetch_add(steps, std::memory_order_relaxed); }
  void set(std::uint64_t steps) { done_.store(steps, std::memory_order_relaxed); }

  Progress progress() const;

 private:
  Progress::Stage stage_;
  std::uint64_t steps_;
  std::atomic<std::uint64_t> done_ = 0;
  Stopwatch stopwatch_;
  ProgressReporter* reporter_;
};

// Such as "searching".
const char* stage_name(Progress::Stage stage);

}  // namespace firth
