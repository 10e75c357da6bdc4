// Builds a tree in which similar labels lie together, by balanced 2-means (Parabel: Prabhu et al.,
// 2018). A Huffman tree joins unrelated labels, which no linear node can then tell from the others.
#pragma once

#include "classify/label_tree.h"
#include "corpus/corpus.h"

namespace firth {

// Labels are similar if their texts have the same words. `weights` start with those of the words.
// All ranks call it together, and get the same tree.
LabelTree cluster_labels(const Corpus& corpus, std::span<const float> weights, const Group& group);

}  // namespace firth
