// How well vectors predict known labels, by DeepWalk's protocol.
#pragma once

#include "firth/scores.h"
#include "model/model_file.h"

namespace firth {

LabelScore score_labels(const ModelFile& model, const Path& path, std::size_t threads,
                        const Monitor& monitor);

}  // namespace firth
