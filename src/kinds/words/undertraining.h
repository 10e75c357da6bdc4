// Word vectors that have had too few steps look fine, but are useless.
#pragma once

#include "model/model_file.h"

namespace firth {

void warn_of_undertraining(const ModelFile& model, const Monitor& monitor);

}  // namespace firth
