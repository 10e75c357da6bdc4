// What becomes of the trained rows of words on their way into a model. A checkpoint keeps the rows
// as they are, so that training can go on from exactly there.
#pragma once

#include "embed/model_spec.h"
#include "kinds/kind.h"

namespace firth {

inline constexpr std::int64_t kMostPostprocessedDim = 2048;  // The work grows with its cube.

// Whether there are enough words to estimate the covariance of their vectors.
bool suits_postprocessing(std::size_t words, std::int64_t dim);

// The model gets the tables that a `Postprocessor` makes, and its centre.
void add_postprocessing(ModelSpec& spec, std::size_t threads);

// If the --init model has a centre, training starts from its vectors plus that centre. With this,
// the new model's vectors are the rows less the same centre. Post-processing, if added later,
// overrides that.
void inherit_centre(ModelSpec& spec, const TrainerRequest& request);

}  // namespace firth
