#include "bindings.h"
#include "cli/main.h"
#include "gil.h"
#include "present/text.h"
#include "records.h"

namespace firth::python {
namespace {

void set_error(PyObject* type, const Error& error, int code = 0) {
  const nb::object message = to_text(MarkedMessage::of(error).spelled(as_keyword));
  // With its number, an OSError becomes a FileNotFoundError or the like.
  const nb::object raised = code == 0 ? nb::handle(type)(message) : nb::handle(type)(code, message);
  nb::list keywords;
  for (const std::string& option : error.options())
    keywords.append(to_text(option).attr("replace")("-", "_"));
  raised.attr("options") = keywords;
  PyErr_SetObject(raised.type().ptr(), raised.ptr());
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) try {
  std::rethrow_exception(thrown);
} catch (const OptionError& error) {
  set_error(PyExc_ValueError, error);
} catch (const DataError& error) {
  set_error(PyExc_ValueError, error);
} catch (const FileError& error) {
  set_error(PyExc_OSError, error, error.code().value());
} catch (const KeyError& error) {
  set_error(PyExc_KeyError, error);
} catch (const MemoryError& error) {
  set_error(PyExc_MemoryError, error);
} catch (const Interrupted& error) {
  set_error(PyExc_KeyboardInterrupt, error);
} catch (const Error& error) {
  set_error(PyExc_RuntimeError, error);
}

int run_command_line(const nb::list& words) {
  std::vector<const char*> argv;
  for (const nb::handle word : words) argv.push_back(nb::cast<nb::bytes>(word).c_str());
  int status = 0;
  without_gil([&] { status = cli::run_command_line(static_cast<int>(argv.size()), argv.data()); });
  return status;
}

}  // namespace

NB_MODULE(_core, module) {       // NOLINT
  nb::set_leak_warnings(false);  // Notebooks and caches hold models until the process ends.
  nb::register_exception_translator(translate);
  module.attr("version") = FIRTH_VERSION;
  module.def("run_command_line", run_command_line);
  bind_inputs(module);
  bind_records(module);
  bind_models(module);
  bind_vectors(module);
  bind_topics(module);
  bind_classifier(module);
  bind_training(module);
}

}  // namespace firth::python
