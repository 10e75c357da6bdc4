// A graph made ready for training. Its nodes are the vocabulary, and it has no text.
#pragma once

#include "corpus/corpus.h"

namespace firth {

// The root reads the edges, and every rank gets the whole graph. The options are settled.
Corpus read_graph(std::span<const Path> inputs, const GraphOptions& options,
                  const WordFilter& filter, const ReadContext& place);

}  // namespace firth
