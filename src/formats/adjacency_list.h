// Lines of a node and its neighbours, as networkx and DeepWalk write them.
#pragma once

#include "formats/row_tally.h"
#include "graph/graph.h"

namespace firth {

// The file gives text. Nodes are the tally's keys, and one alone on its line gets no edge.
void read_adjacency_list(OpenFile& file, const TableFormat& format, RowTally& tally, Edges& edges);

}  // namespace firth
