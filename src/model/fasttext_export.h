// Writes a model with its subwords, for fastText, gensim and spaCy.
#pragma once

#include "model/model_file.h"

namespace firth {

// fastText's .bin. It has a row for every bucket, in use or not.
void export_fasttext(const ModelFile& model, const Path& path);

// floret's table, for `spacy init vectors --mode floret`.
void export_floret(const ModelFile& model, const Path& path);

}  // namespace firth
