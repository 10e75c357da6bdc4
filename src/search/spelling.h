// Advice for a key that a model lacks.
#pragma once

#include "model/model_file.h"

namespace firth {

// Such as "; did you mean 'river'?", to follow the error's message; or empty. It reads all the
// keys.
std::string advice_for_missing(const ModelFile& model, std::string_view typed);

}  // namespace firth
