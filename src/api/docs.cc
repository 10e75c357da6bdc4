#include "firth/docs.h"

#include "api/infer.h"
#include "api/internals.h"
#include "kinds/docs/doc_inference.h"
#include "model/topic_export.h"

namespace firth {

DocModel::DocModel(Model model)
    : VectorModel(std::move(model)),
      inference_(std::make_shared<const DocInference>(file_of(*this))) {}

std::vector<float> DocModel::infer(std::string_view text, std::int64_t seed) const {
  return inference_->infer(encode_document(text, file_of(*this).lexicon()), seed);
}

Account DocModel::infer_to(const std::vector<Path>& inputs, const Path& output,
                           const InferOptions& options, const Monitor& monitor) const {
  return infer_table(file_of(*this), inputs, output, options, monitor,
                     document_header("dim", dim()));
}

}  // namespace firth
