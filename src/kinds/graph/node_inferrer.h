// Vectors for new nodes, from their edges and attributes, without training.
#pragma once

#include "kinds/inference.h"

namespace firth {

// The model must outlive it.
std::unique_ptr<Inferrer> make_node_inferrer(const ModelFile& model, const InferOptions& options);

}  // namespace firth
