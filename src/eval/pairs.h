// Scores vectors by how well their cosines follow people's ratings of word pairs.
#pragma once

#include "firth/monitor.h"
#include "firth/scores.h"
#include "model/model_file.h"

namespace firth {

// The file has two words and a rating on each line.
PairScore score_pairs(const ModelFile& model, const Path& path, const Monitor& monitor);

}  // namespace firth
