// How well item vectors predict each user's last event, which --hold-out kept back, beside
// popularity.
#pragma once

#include "corpus/corpus.h"
#include "model/model_file.h"

namespace firth {

std::map<std::string, double> score_next_items(const ModelFile& model, const Corpus& corpus,
                                               std::size_t threads);

}  // namespace firth
