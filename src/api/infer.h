// A row of numbers for each new document, on all threads: its vector, or its topics' proportions.
#pragma once

#include "base/matrix.h"
#include "corpus/documents.h"
#include "model/model_file.h"

namespace firth {

// Topics are inferred and scored on the cores alone.
void check_topic_device(const InferOptions& options);

// The documents as the model's words. Nothing that they come from may be `output`.
NewDocuments read_new_documents(const ModelFile& model, const std::vector<Path>& inputs,
                                const Path& output, InferOptions options, const Monitor& monitor);

struct InferredRow {
  std::string id;
  bool empty = false;  // It has no word to go by.
  std::vector<float> values;
};

// Hands the rows to `take` in batches, in the input's order.
Account infer_rows(const ModelFile& model, const std::vector<Path>& inputs, const Path& output,
                   const InferOptions& options, const Monitor& monitor,
                   const std::function<void(std::span<const InferredRow>)>& take);

// Writes them as CSV.
Account infer_table(const ModelFile& model, const std::vector<Path>& inputs, const Path& output,
                    const InferOptions& options, const Monitor& monitor, const std::string& header);

}  // namespace firth
