// Edge lists as SNAP, KONECT, networkx, Gephi and spreadsheets save them, or as JSON.
#pragma once

#include "corpus/row_tally.h"
#include "graph/graph.h"

namespace firth {

// A hashtag is a fine id, so the mark alone makes no comment.
bool is_comment(std::string_view line);

// The input gives text. Adds each row as it is, be it a repeat, a loop or of weight 0. Nodes are
// the tally's keys.
void read_edge_list(Input& input, bool weighted, RowTally& tally, std::vector<Edge>& edges,
                    const Monitor& monitor);

}  // namespace firth
