// Taking and releasing the interpreter's lock in a way that is safe when Python exits. Python ends
// a daemon thread that asks for the lock by unwinding its stack, which aborts the process once that
// meets a destructor. Such a thread sleeps here instead, until the process is gone.
#pragma once

#include <functional>

namespace firth::python {

// From any thread, whether or not it holds the lock.
void with_gil(const std::function<void()>& call);
// From a thread that holds it.
void without_gil(const std::function<void()>& call);

}  // namespace firth::python
