// A graph made ready for training. Its nodes are the vocabulary, and it has no text.
#pragma once

#include "corpus/corpus.h"

namespace firth {

// Of the input alone: without the nodes that only --init has, and with the held-out edges.
struct GraphSize {
  std::uint64_t nodes = 0;
  std::uint64_t edges = 0;
};

// Each rank reads a part of the edges, and gets the whole graph, whose arcs are mapped from its
// scratch folder. The options are resolved.
Corpus read_graph(std::span<const Path> inputs, const GraphOptions& options,
                  const WordFilter& filter, const ReadContext& place, GraphSize& size);

}  // namespace firth
