// --hold-out for topics: perplexity by document completion, on tokens that training has not seen.
#pragma once

#include "corpus/corpus.h"
#include "model/model_file.h"

namespace firth {

// Moves every second token of some documents to `held_out`. If `counts_are_own`, and not from a
// --vocab file, the words' counts fall too.
void hold_out_tokens(Corpus& corpus, bool counts_are_own, const ReadContext& context);

std::map<std::string, double> score_tokens(const ModelFile& model, const Corpus& corpus);

}  // namespace firth
