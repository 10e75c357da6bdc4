#include "watch.h"

#include <nanobind/stl/optional.h>

#include <memory>

#include "firth/model.h"
#include "gil.h"
#include "present/arrays.h"
#include "present/text.h"

namespace firth::python {

void check_signals() {
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

void Watch::run(const std::function<void(const Monitor&)>& job) {
  const Monitor watching = monitor();
  try {
    without_gil([&] {
      const Interruption signals([this] { call_python(check_signals); });
      job(watching);
    });
  } catch (const Interrupted&) {
    if (ctrl_c_ || !waiting_) throw;  // Its message names the checkpoint.
  }
  if (waiting_) std::rethrow_exception(waiting_);
}

Monitor Watch::monitor() {
  Monitor monitor;
  monitor.spell_option = as_keyword;
  const int columns = nb::cast<int>(listener_.attr("columns"));
  monitor.on_progress = [this, columns](const Progress& progress) {
    training_ = progress.epochs > 0;
    if (columns > 0 && progress.recall) {
      call_python([&] { listener_.attr("note")(to_text(progress_text(progress))); });
    } else if (columns > 0 && is_worth_showing(progress)) {
      call_python([&] { listener_.attr("show")(to_text(progress_bar(progress, columns))); });
    }
    return !waiting_;
  };
  monitor.on_warning = [this](const std::string& message) {
    call_python([&] { listener_.attr("warn")(to_text(message)); });
  };
  if (listener_.attr("on_epoch").is_none()) return monitor;
  monitor.on_epoch = [this](const Progress& progress, const std::function<Model()>& make_model) {
    bool go_on = true;
    call_python([&] { go_on = end_epoch(progress, make_model); });
    return go_on;
  };
  return monitor;
}

void Watch::call_python(const std::function<void()>& call) {
  with_gil([&] {
    try {
      call();
    } catch (const nb::python_error& error) {
      if (!keeps_checkpoint_ || !training_ || waiting_) throw;
      ctrl_c_ = error.matches(PyExc_KeyboardInterrupt);
      waiting_ = std::current_exception();
    }
  });
}

bool Watch::end_epoch(const Progress& progress, const std::function<Model()>& make_model) const {
  // Python may keep the function, which must not reach the trainer once that has gone on.
  const auto lent = std::make_shared<std::function<Model()>>(make_model);
  const nb::object model = nb::cpp_function([weak = std::weak_ptr(lent)] {
    if (const auto make = weak.lock()) return (*make)();
    fail<Error>("an epoch's model can be made only during the call of on_epoch");
  });
  return nb::cast<bool>(listener_.attr("on_epoch")(progress.epochs_done, progress.epochs,
                                                   progress.loss, progress.log_likelihood, model));
}

}  // namespace firth::python
