// Writes vectors in word2vec's text and binary formats, as gensim reads them.
#pragma once

#include "model/model_file.h"

namespace firth {

// Numbers in text have the fewest digits that read back exactly. Refuses a key that the format
// cannot hold before it writes anything.
void export_word2vec(const StoredKeys& keys, const TensorView<float>& vectors, bool binary,
                     const Path& path);

}  // namespace firth
