// LINE with both orders trains two half-length vectors for each node, and joins them when it saves.
#pragma once

#include "embed/model_spec.h"

namespace firth {

// Gives the spec's input table a tensor for each order, and makes its `vectors` the two of them,
// each scaled to length one, side by side.
void split_into_orders(ModelSpec& spec);

}  // namespace firth
