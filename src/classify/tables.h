// The tensors of a classifier, checked against each other.
#pragma once

#include "classify/features.h"
#include "classify/label_tree.h"

namespace firth {

// Valid while the model is. Threads may share it.
class ClassifierTables {
 public:
  // It reads none of the features' rows, so it is quick for a model of any size.
  explicit ClassifierTables(const ModelFile& file);

  // The columns of a pooled row that are a text's vector.
  std::size_t vector_width() const {
    return space.settings.dim > 0 ? space.settings.dim : labels.size();
  }

  // The rows that prediction pools. For an imported model with fewer labels than dimensions they
  // are the features' scores, which are its rows with the output rows multiplied in.
  PlainRows rows_to_score() const;
  // One output's score for such a pooled row, without its offset.
  float score(const float* pooled, std::size_t output) const;
  // The same for all the outputs, added to `scores`.
  void add_scores(const float* pooled, std::span<float> scores) const;

  const ModelFile& model;
  FeatureSpace space;
  StoredKeys labels;
  LabelTree tree;
  TensorView<float> rows;
  PlainRows output_rows;
  std::vector<float> offsets;  // Added to each output's score.

 private:
  TensorView<float> rows_to_score_;
  std::size_t scored_dim_;  // Its columns that meet the output rows.
  Range direct_;            // Its columns that are the first outputs' scores.
};

}  // namespace firth
