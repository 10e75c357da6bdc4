// Reads word2vec's text and binary formats, fastText's .vec and .bin, and GloVe's text, which has
// no header. They are told apart by their content. Keys are kept byte for byte, and in the file's
// order.
#pragma once

#include "firth/monitor.h"
#include "io/input.h"
#include "model/model_file.h"

namespace firth {

// Writes the model to `output` as `save_model` does. Rows wait in a scratch file, so memory follows
// the keys alone, and nothing is sized by what the header claims.
std::shared_ptr<const ModelFile> import_vector_file(Input& input, const KindInfo& kind,
                                                    const Path& output, const Path& scratch,
                                                    const Monitor& monitor);

}  // namespace firth
