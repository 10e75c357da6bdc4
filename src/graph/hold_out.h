// Keeping edges back from training, to see whether the model predicts them.
#pragma once

#include "graph/graph.h"

namespace firth {

// Removes a random tenth of the edges, up to 50,000, but never a node's last. Returns their ends.
std::vector<Id> hold_out_edges(Edges& edges, std::size_t nodes, std::uint64_t seed);

// To the ends of the held-out edges, adds those of as many random pairs of nodes that each have
// edges, but none between them in either direction. `edges` are the ones that were not held out.
void add_non_edges(std::vector<Id>& ends, const Edges& edges, std::size_t nodes,
                   std::uint64_t seed);

}  // namespace firth
