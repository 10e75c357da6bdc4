// A graph made ready for training. Its nodes are the vocabulary, and it has no text.
#pragma once

#include "kinds/kind.h"
#include "model/key_attributes.h"

namespace firth {

// What training needs beside the corpus, whose `of_kind` is a `SharedGraphData`.
struct GraphData {
  KeyAttributes attributes;
  std::optional<Graph> whole;      // With the held-out edges, if there are any.
  std::vector<float> walk_shares;  // Of an update, as in `WalkSettings`.
};
using SharedGraphData = std::shared_ptr<const GraphData>;

// Each rank reads a part of the edges, and gets the whole graph, whose arcs are mapped from its
// scratch folder. The options are resolved, but for `keep_edges` and `bipartite`, which it may set.
Corpus read_graph(const ReadRequest& request, GraphOptions& options);

}  // namespace firth
