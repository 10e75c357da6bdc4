// Python's tables as the library's sources of records.
#pragma once

#include "convert.h"
#include "firth/records.h"

namespace firth::python {

// A reference that any thread may drop, with or without the interpreter's lock.
using SharedObject = std::shared_ptr<const nb::object>;
SharedObject share(nb::object object);

// The rows of anything that has `__arrow_c_stream__`.
std::unique_ptr<RecordSource> to_arrow_records(nb::handle table);

void bind_records(nb::module_& module);

}  // namespace firth::python
