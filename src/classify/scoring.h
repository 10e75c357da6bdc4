// Scores a classifier on labelled texts.
#pragma once

#include <map>

#include "classify/text_stream.h"

namespace firth {

class LabelTally {
 public:
  static constexpr std::size_t kThresholds = 19;

  LabelTally(const StoredKeys& labels, const PredictOptions& options);

  // The likeliest label, those that the options choose, and those that reach the lowest threshold.
  std::array<LabelChoice, 3> choices;
  // One text's own labels, as lines, and its predictions under each of the choices.
  void add(std::string_view given, const std::array<std::span<const Prediction>, 3>& predicted);
  ClassifierScores scores() const;
  std::size_t unknown_labels() const { return names_.size() - known_; }

 private:
  KeyTable names_;  // The model's labels, and then those that only the texts have.
  std::size_t known_;
  std::vector<Id> own_;
  std::uint64_t texts_ = 0;
  std::uint64_t first_correct_ = 0;
  std::uint64_t commonest_correct_ = 0;
  std::array<double, 10> gaps_{};  // Probability less correctness, summed by bin of probability.
  std::vector<PrecisionRecall> of_label_;
  std::array<PrecisionRecall, kThresholds> of_threshold_;
  std::map<std::pair<Id, Id>, std::uint64_t> confusions_;
};

ClassifierScores score_classifier(const Predictor& predictor, std::span<const Path> inputs,
                                  const PredictOptions& options, const Monitor& monitor);

}  // namespace firth
