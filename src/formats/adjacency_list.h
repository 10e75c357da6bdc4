// Lines of a node and its neighbours, as networkx and DeepWalk write them.
#pragma once

#include "formats/row_tally.h"
#include "graph/graph.h"

namespace firth {

// The file gives text. Nodes are the tally's keys, and one alone on its line gets no edge. If the
// graph is `bipartite`, a line's first node is on the left and the others on the right.
void read_adjacency_list(OpenFile& file, const TableFormat& format, bool bipartite, RowTally& tally,
                         Edges& edges);

}  // namespace firth
