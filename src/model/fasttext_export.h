// Writes a model with its subwords, for fastText, gensim and spaCy.
#pragma once

#include "model/model_file.h"

namespace firth {

template <class T>
void write_value(Output& output, const T& value) {
  output.write(bytes_of(std::span(&value, 1)));
}

// Parts of fastText's dictionary. The type is 0 for a word, and 1 for a label.
void write_fasttext_entry(std::string_view key, std::uint64_t count, std::uint8_t type,
                          Output& output);
void write_fasttext_words(const ModelFile& model, Output& output);

// fastText's .bin. It has a row for every bucket, in use or not.
void export_fasttext(const ModelFile& model, const Path& path);

// floret's table, for `spacy init vectors --mode floret`.
void export_floret(const ModelFile& model, const Path& path);

}  // namespace firth
