#include "firth/docs.h"

#include "kinds/docs/doc_inference.h"
#include "model/internals.h"

namespace firth {

DocModel::DocModel(Model model)
    : VectorModel(std::move(model)),
      inference_(std::make_shared<const DocInference>(file_of(*this))) {}

std::vector<float> DocModel::infer(std::string_view text, std::int64_t seed) const {
  return inference_->infer(encode_document(text, file_of(*this).lexicon()), seed);
}

}  // namespace firth
