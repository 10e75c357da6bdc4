// From a text's pooled row to its likeliest labels.
#pragma once

#include "classify/tables.h"
#include "firth/classifier.h"

namespace firth {

// Which of a text's labels are given: at most `top`, each with a probability of `threshold` or
// more.
struct LabelChoice {
  std::size_t top = 1;
  float threshold = 0;

  static LabelChoice of(PredictOptions options);  // Throws if they are out of range.
};

// One for each thread. The tables must outlive it.
class LabelRanker {
 public:
  explicit LabelRanker(const ClassifierTables& tables) : tables_(tables) {}

  // The row must stay as it is until the last call to `rank`.
  void score(const float* pooled);
  // Appends the labels, likeliest first.
  void rank(LabelChoice choice, std::vector<Prediction>& labels);

 private:
  void rank_flat(LabelChoice choice, std::vector<Prediction>& labels);
  void rank_tree(LabelChoice choice, std::vector<Prediction>& labels);

  const ClassifierTables& tables_;
  const float* pooled_ = nullptr;
  std::vector<float> scores_;  // Calibrated. A tree's are computed only where the search leads.
  float highest_ = 0;
  float normaliser_ = 0;  // The logarithm of the softmax's divisor.
  std::vector<Id> candidates_;
  std::vector<std::pair<float, Id>> frontier_;
};

}  // namespace firth
