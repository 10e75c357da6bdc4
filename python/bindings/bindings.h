// The parts of `firth._core`, which python/firth/_core.pyi describes. Only the package calls it.
#pragma once

#include "convert.h"

namespace firth::python {

void bind_inputs(nb::module_& module);
void bind_training(nb::module_& module);
void bind_models(nb::module_& module);
void bind_vectors(nb::module_& module);
void bind_classifier(nb::module_& module);
void bind_topics(nb::module_& module);

}  // namespace firth::python
