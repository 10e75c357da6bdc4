// A text's vector from a classifier: its pooled row. That has the model's dimensions or, in a
// linear model, a score for each label.
#pragma once

#include "classify/tables.h"
#include "kinds/inference.h"

namespace firth {

class ClassifierInferrer final : public Inferrer {
 public:
  ClassifierInferrer(std::shared_ptr<const ClassifierTables> tables, const InferOptions& options);

  std::size_t begin(Documents all) override;
  void infer(Documents all, std::size_t first, std::span<InferredRow> rows) override;

 private:
  std::shared_ptr<const ClassifierTables> tables_;
  KeyTable tokens_;  // All that the texts have, since unknown ones have n-grams too.
  std::optional<TokenFeatures> features_;
};

}  // namespace firth
