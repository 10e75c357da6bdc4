#include "firth/docs.h"

#include <fmt/format.h>

#include "api/infer.h"
#include "embed/doc_inference.h"

namespace firth {

DocModel::DocModel(Model model)
    : VectorModel(std::move(model)), inference_(std::make_shared<const DocInference>(file())) {}

std::vector<float> DocModel::infer(std::string_view text, std::int64_t seed) const {
  return inference_->infer(encode_document(text, file().lexicon()), seed);
}

Account DocModel::infer_to(const std::vector<Path>& inputs, const Path& output,
                           const InferOptions& options, const Monitor& monitor) const {
  std::string header = "id,empty";
  for (std::size_t i = 0; i < dim(); ++i) header += fmt::format(",dim_{}", i);
  return infer_table(file(), inputs, output, options, monitor, header + "\n");
}

}  // namespace firth
