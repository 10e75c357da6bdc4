// Writing a table with a row for each new document, on all threads.
#pragma once

#include "corpus/documents.h"
#include "model/model_file.h"

namespace firth {

inline FindWord word_finder(const ModelFile& model) {
  return [&model](std::string_view key) { return model.words().find(key); };
}

// `cells` gives all of a document's row that follows its id.
Account infer_table(const ModelFile& model, const std::vector<Path>& inputs, const Path& output,
                    InferOptions options, const Monitor& monitor, const std::string& header,
                    const std::function<std::string(std::span<const Id>)>& cells);

}  // namespace firth
