// Fits the link model to the edges that --hold-out kept back, and scores it beside simple rules.
#pragma once

#include "corpus/corpus.h"
#include "model/trainer.h"

namespace firth {

HeldOutResult fit_and_score_links(const ModelFile& model, const Corpus& corpus,
                                  std::size_t threads);

}  // namespace firth
