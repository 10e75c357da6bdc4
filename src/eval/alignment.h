// Rotates one model onto another by their shared keys, as Hamilton, Leskovec and Jurafsky (2016)
// do.
#pragma once

#include "firth/align.h"
#include "model/model_file.h"

namespace firth {

Alignment align_models(const ModelFile& model, const ModelFile& target, const Path& output,
                       AlignOptions options, const Monitor& monitor);

}  // namespace firth
