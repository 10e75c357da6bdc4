// What a round predicts: its word against negative samples, the word's Huffman path, or both.
#pragma once

#include <span>
#include <vector>

#include "base/alias_table.h"
#include "corpus/corpus.h"
#include "embed/huffman.h"
#include "embed/plan.h"

namespace firth {

// Draws words in proportion to frequency^power, and never one of frequency 0.
AliasTable negative_distribution(std::span<const std::uint64_t> frequencies, double power);

class Objective {
 public:
  Objective(const Corpus& corpus, const VectorOptions& options);

  // The output table has a row for each word if there are negatives, and then the tree's nodes.
  std::size_t word_rows() const { return negatives_ > 0 ? words_ : 0; }
  std::size_t tree_rows() const { return hierarchical_ ? words_ - 1 : 0; }
  const HuffmanTree& tree() const { return tree_; }

  // Gives each round of the plan its outputs, for the word at its centre.
  void choose_outputs(Plan& plan, Random& random) const;

 private:
  std::size_t words_;
  std::size_t negatives_;
  bool hierarchical_;
  AliasTable noise_;
  HuffmanTree tree_;
};

}  // namespace firth
