// Keeping edges back from training, to see whether the model predicts them.
#pragma once

#include <functional>

#include "base/random.h"
#include "graph/graph.h"
#include "graph/sides.h"

namespace firth {

// Removes and returns a random tenth of the edges that `may_take` allows, up to `most`, but never a
// node's last.
std::vector<Edge> hold_out_edges(Edges& edges, std::size_t nodes, std::size_t most,
                                 std::uint64_t seed,
                                 const std::function<bool(const Edge&)>& may_take = {});

// The ends of the edges that the graph was left without, and then of as many random pairs of nodes
// that each have edges, but none between them in either direction. With `sides`, a pair has a node
// of each. It is empty if hardly any such pair exists.
std::vector<Id> with_non_edges(const Graph& graph, std::span<const Edge> held_out,
                               std::span<const Side> sides, std::uint64_t seed);

}  // namespace firth
