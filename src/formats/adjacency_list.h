// Lines of a node and its neighbours, as networkx and DeepWalk write them.
#pragma once

#include "formats/row_tally.h"
#include "graph/graph.h"

namespace firth {

// The input gives text. Nodes are the tally's keys, and one alone on its line gets no edge.
void read_adjacency_list(Input& input, RowTally& tally, std::vector<Edge>& edges,
                         const Monitor& monitor);

}  // namespace firth
