// How well a model predicts what `--hold-out` kept from it, beside a baseline that needs no model.
#pragma once

#include "corpus/corpus.h"
#include "model/model_file.h"

namespace firth {

// As in `Account::held_out`. The model is of the corpus, which is of a graph or of items.
std::map<std::string, double> score_held_out(const ModelFile& model, const Corpus& corpus,
                                             std::size_t threads);

}  // namespace firth
