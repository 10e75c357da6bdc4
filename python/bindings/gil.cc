#include "gil.h"

#include <Python.h>
#include <cxxabi.h>
#include <unistd.h>

#include <exception>

namespace firth::python {
namespace {

[[noreturn]] void sleep_until_exit() {
  for (;;) pause();
}

// Returns what the call threw, so that no destructor has to take or release the lock.
std::exception_ptr run_caught(const std::function<void()>& call) try {
  call();
  return nullptr;
} catch (const abi::__forced_unwind&) {
  sleep_until_exit();
} catch (...) {
  return std::current_exception();
}

}  // namespace

void with_gil(const std::function<void()>& call) {
  if (Py_IsInitialized() == 0 && PyGILState_GetThisThreadState() == nullptr) sleep_until_exit();
  PyGILState_STATE state{};
  run_caught([&] { state = PyGILState_Ensure(); });
  const std::exception_ptr thrown = run_caught(call);
  PyGILState_Release(state);
  if (thrown) std::rethrow_exception(thrown);
}

void without_gil(const std::function<void()>& call) {
  PyThreadState* const state = PyEval_SaveThread();
  const std::exception_ptr thrown = run_caught(call);
  run_caught([&] { PyEval_RestoreThread(state); });
  if (thrown) std::rethrow_exception(thrown);
}

}  // namespace firth::python
