#include "firth/classifier.h"

#include "base/progress.h"
#include "classify/scoring.h"
#include "kinds/classifier/classifier_inferrer.h"
#include "kinds/text_options.h"
#include "model/internals.h"

namespace firth {

Classifier::Classifier(Model model)
    : Model(std::move(model)), predictor_(std::make_shared<const Predictor>(file_of(*this))) {}

std::size_t Classifier::labels() const { return predictor_->tables.labels.size(); }

std::string_view Classifier::label(std::size_t id) const {
  if (id >= labels()) fail<KeyError>("there is no label number {} among {}", id, labels());
  return predictor_->tables.labels[id];
}

std::size_t Classifier::dim() const { return predictor_->tables.vector_width(); }

std::vector<std::vector<Prediction>> Classifier::predict(std::span<const std::string_view> texts,
                                                         const PredictOptions& options,
                                                         const Monitor& monitor) const {
  const ProgressReporter reporter(monitor, Progress::Stage::kInferring);
  return predictor_->predict(texts, options);
}

std::vector<float> Classifier::infer(std::string_view text) const {
  ClassifierInferrer inferrer({predictor_, &predictor_->tables}, {.threads = 1});
  return infer_text(text, inferrer);
}

ClassifierScores Classifier::score(const std::vector<Path>& inputs, const PredictOptions& options,
                                   const Monitor& monitor) const {
  PredictOptions reading = options;
  resolve_input_format(inputs, reading, false);
  return score_classifier(*predictor_, inputs, reading, monitor);
}

}  // namespace firth
