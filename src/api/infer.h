// Writing a table with a row for each new document, on all threads.
#pragma once

#include "base/share.h"
#include "corpus/documents.h"
#include "model/model_file.h"

namespace firth {

// The documents as the model's words. Nothing that they come from may be `output`.
NewDocuments read_new_documents(const ModelFile& model, const std::vector<Path>& inputs,
                                const Path& output, InferOptions options, const Monitor& monitor);

struct Inferrer {
  std::size_t batch = 0;               // How many documents it takes at once, if that matters.
  std::function<void(Share)> prepare;  // If set, it comes before each batch.
  // All of a document's row that follows its id. Threads share it.
  std::function<std::string(std::size_t document)> cells;
};

Account infer_table(const ModelFile& model, const std::vector<Path>& inputs, const Path& output,
                    const InferOptions& options, const Monitor& monitor, const std::string& header,
                    const std::function<Inferrer(Documents)>& make_inferrer);

}  // namespace firth
