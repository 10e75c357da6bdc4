// Writes vectors for other tools. Numbers in text have the fewest digits that read back exactly.
// Each function refuses a key that its format cannot hold before it writes anything.
#pragma once

#include "model/model_file.h"

namespace firth {

struct KeyedVectors {
  const StoredKeys& keys;
  TensorView<float> vectors;
  std::function<std::string_view(std::size_t id)> name;  // Null if the keys have no names.
};

void export_word2vec(const KeyedVectors& table, const Path& path);
void export_word2vec_binary(const KeyedVectors& table, const Path& path);
void export_glove(const KeyedVectors& table, const Path& path);

// These write the keys to a second file, whose name follows from the first.
void export_npy(const KeyedVectors& table, const Path& path);
void export_projector(const KeyedVectors& table, const Path& path);
// Empty for the other formats.
Path key_file_of(const Path& path, std::string_view format);

}  // namespace firth
