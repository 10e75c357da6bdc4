// How well a model predicts what `--hold-out` kept from it, beside a baseline that needs no model.
#pragma once

#include "corpus/corpus.h"
#include "model/model_file.h"

namespace firth {

// As in `Account::held_out`. The model is of the corpus: a graph, items or topics.
std::map<std::string, double> score_held_out(const ModelFile& model, const Corpus& corpus,
                                             std::size_t threads);
// The memory that this takes, beside the trainer's.
std::uint64_t held_out_bytes(const Corpus& corpus, std::string_view kind, std::size_t dim);

}  // namespace firth
