// What a model of vectors predicts about its own keys: their labels, or links between them.
#pragma once

#include "kinds/kind.h"

namespace firth {

// Refuses inputs and options that this kind of model would ignore.
void check_prediction(const ModelFile& model, const std::vector<Path>& inputs,
                      PredictOptions options);

// Labels, if the options give some to learn from, and otherwise links. The call is already checked.
Account predict_for_keys(const ModelFile& model, const std::vector<Path>& inputs,
                         const PredictOptions& options, const Monitor& monitor,
                         const TakePrediction& take);

// The same as a table: id, rank, label and probability; or source, target and probability.
Account write_key_predictions(const ModelFile& model, const std::vector<Path>& inputs,
                              const Path& output, const PredictOptions& options,
                              const Monitor& monitor);

}  // namespace firth
