// --subwords: a word's input vector is the mean of its own row and the rows of its character
// n-grams.
#pragma once

#include "embed/model_spec.h"
#include "text/ngrams.h"

namespace firth {

// Adds the n-gram rows to the spec of plain word2vec. `earlier`, if not null, is the --init
// model or the checkpoint, whose n-gram rows keep their numbers.
// Returns each word's bag, from which the caller makes the examples.
std::shared_ptr<Bags> add_subwords(ModelSpec& spec, const Corpus& corpus, const NgramHasher& hasher,
                                   const ModelFile* earlier);

}  // namespace firth
