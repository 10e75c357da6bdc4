// Reads fastText's .bin model of word vectors, with its subwords.
#pragma once

#include "model/fasttext_reader.h"
#include "model/model_file.h"

namespace firth {

// As `import_vector_file`. It reads the file once from start to end, so that may be compressed or a
// pipe. The rows wait in scratch files, of which only the buckets' is mapped.
std::shared_ptr<const ModelFile> import_fasttext(Input& input, const KindInfo& kind,
                                                 const Path& output, const Path& scratch);

}  // namespace firth
