// Using a model of documents. Its keys are their ids.
#pragma once

#include "firth/model.h"

namespace firth {

class DocInference;

class DocModel : public VectorModel {
 public:
  explicit DocModel(const Path& path) : DocModel(Model(path)) {}
  explicit DocModel(Model model);  // Throws if it is of another kind.

  // The result depends on nothing but the model, the text and the seed. It is zeros if the text has
  // no word to go by.
  std::vector<float> infer(std::string_view text, std::int64_t seed = 1) const;

 private:
  std::shared_ptr<const DocInference> inference_;
};

}  // namespace firth
