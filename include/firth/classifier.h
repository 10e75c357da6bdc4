// Using a text classifier. Its keys are its words.
#pragma once

#include "firth/model.h"

namespace firth {

class Predictor;

struct Prediction {
  std::uint32_t label;
  float probability;
};

class Classifier : public Model {
 public:
  explicit Classifier(const Path& path) : Classifier(Model(path)) {}
  explicit Classifier(Model model);  // Throws if it is of another kind.

  // Labels are numbered from 0, commonest first, and have no `__label__` prefix.
  std::size_t labels() const;
  std::string_view label(std::size_t id) const;

  // Each text's labels, likeliest first. Of the options, `top`, `threshold` and `threads` count.
  std::vector<std::vector<Prediction>> predict(std::span<const std::string_view> texts,
                                               const PredictOptions& options = {},
                                               const Monitor& monitor = {}) const;
  // The text's vector, as `infer_to` would write it. A linear model's has a score for each label.
  std::size_t dim() const;
  std::vector<float> infer(std::string_view text) const;
  // The inputs hold labelled texts, as for training.
  ClassifierScores score(const std::vector<Path>& inputs, const PredictOptions& options = {},
                         const Monitor& monitor = {}) const;

 private:
  std::shared_ptr<const Predictor> predictor_;
};

}  // namespace firth
