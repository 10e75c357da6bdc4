// The probability of a link, for each of a list of pairs of nodes.
#pragma once

#include "kinds/kind.h"

namespace firth {

// The pairs are written as edges are. The probability is NaN if the model lacks either node.
Account score_node_pairs(const ModelFile& model, const std::vector<Path>& inputs,
                         const PredictOptions& options, const Monitor& monitor,
                         const TakePrediction& take);

}  // namespace firth
