// A graph's edges from any input: an edge list, an adjacency list, JSON, or a typed table.
#pragma once

#include "formats/edge_list.h"
#include "formats/row_tally.h"
#include "graph/graph.h"

namespace firth {

// Appends the edges of this rank's part. Each is as it is, be it a repeat, a loop or of weight 0;
// but rows that lack a node or a weight are dropped. Nodes are the tally's keys.
void read_edges(const InputPart& part, const EdgeFormat& options, RowTally& tally, Edges& edges);

}  // namespace firth
