// How well node vectors predict the edges that --hold-out kept back, beside common neighbours.
#pragma once

#include "corpus/corpus.h"
#include "model/model_file.h"

namespace firth {

std::map<std::string, double> score_links(const ModelFile& model, const Corpus& corpus,
                                          std::size_t threads);

}  // namespace firth
