// A text's vector from word vectors: their mean, weighted by smooth inverse frequency (SIF: Arora,
// Liang and Ma, 2017). docs/design/vectors.md compares other ways of pooling.
#pragma once

#include "kinds/inference.h"

namespace firth {

class WordInferrer final : public Inferrer {
 public:
  WordInferrer(const ModelFile& model, const InferOptions& options);

  void infer(Documents all, std::size_t first, std::span<InferredRow> rows) override;

 private:
  std::optional<Id> find(std::string_view token);
  float weight(Id word) const;

  const ModelFile& model_;
  TensorView<float> vectors_;
  std::optional<Subwords> subwords_;
  bool imported_;
  double tokens_;
  KeyTable unseen_;  // With subwords, the tokens that are no keys. Their ids follow the keys'.
};

}  // namespace firth
