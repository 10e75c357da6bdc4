// Vectors for new items, from a table of their attributes.
#pragma once

#include "kinds/inference.h"

namespace firth {

// Throws if the model was trained without attributes.
std::unique_ptr<Inferrer> make_item_inferrer(const ModelFile& model, const InferOptions& options);

}  // namespace firth
