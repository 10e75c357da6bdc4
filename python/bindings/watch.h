// Runs a job of the library without the interpreter's lock, and comes back to Python for progress,
// warnings, epochs and signals.
#pragma once

#include <exception>
#include <optional>

#include "convert.h"
#include "firth/monitor.h"

namespace firth::python {

// Throws what a signal's handler raises, such as KeyboardInterrupt. It needs the interpreter's
// lock.
void check_signals();

class Watch {
 public:
  // The listener is a `firth._listener.Listener`. If the job `keeps_checkpoint`, the first
  // exception in Python while it trains, as from Ctrl-C, waits until the job has saved one.
  explicit Watch(nb::handle listener, bool keeps_checkpoint = false)
      : listener_(listener), keeps_checkpoint_(keeps_checkpoint) {}

  template <class Job>
  auto operator()(const Job& job) {
    std::optional<decltype(job(Monitor()))> result;
    run([&](const Monitor& monitor) { result.emplace(job(monitor)); });
    return std::move(result).value();
  }
  void run(const std::function<void(const Monitor&)>& job);

 private:
  Monitor monitor();
  void call_python(const std::function<void()>& call);
  bool end_epoch(const Progress& progress, const std::function<Model()>& make_model) const;

  nb::handle listener_;
  bool keeps_checkpoint_;
  bool training_ = false;
  bool ctrl_c_ = false;
  std::exception_ptr waiting_;
};

}  // namespace firth::python
