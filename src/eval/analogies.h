// Scores vectors on questions of the form "a is to b as c is to d" (Mikolov et al., 2013).
#pragma once

#include "firth/monitor.h"
#include "firth/scores.h"
#include "model/model_file.h"

namespace firth {

// The file has four words a line, and ": name" before each section.
AnalogyScores score_analogies(const ModelFile& model, const Path& path, std::size_t among,
                              std::size_t threads, const Monitor& monitor);

}  // namespace firth
