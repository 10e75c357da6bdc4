// The defaults of word vectors that depend on other settings, on --init or on the text.
#pragma once

#include "corpus/corpus.h"
#include "model/trainer.h"

namespace firth {

// Sets all but `subsample`, and refuses settings that contradict each other or `init`, if not null.
void settle_options(WordOptions& options, const ModelFile* init);

// Refuses settings that the ranks or the placement cannot follow.
void check_resources(const WordOptions& options, const Resources& resources);

double default_subsample(const Corpus& corpus);

}  // namespace firth
