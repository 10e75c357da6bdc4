// What a step predicts: its word against negative samples, the word's Huffman path, or both.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "base/random.h"
#include "embed/examples/example_batch.h"
#include "embed/huffman.h"
#include "firth/store.h"

namespace firth {

// How likely each word is as a negative, in proportion.
std::vector<double> negative_weights(std::span<const std::uint64_t> frequencies, double power);

class Objective {
 public:
  static constexpr std::size_t kLongestPath = 160;  // 64-bit counts allow no deeper tree.

  // The tree follows the words' counts. Negatives follow their frequencies raised to the options'
  // power, and a word of frequency 0 is never one.
  Objective(std::span<const std::uint64_t> counts, std::span<const std::uint64_t> frequencies,
            const VectorOptions& options, const Group& group);

  // The output table has a row for each word if there are negatives, and then the tree's nodes.
  std::size_t word_rows() const { return negatives_ > 0 ? words_ : 0; }
  std::size_t tree_rows() const { return hierarchical_ ? words_ - 1 : 0; }
  std::size_t rows() const { return word_rows() + tree_rows(); }
  const HuffmanTree& tree() const { return tree_; }

  // Gives each step of the batch its outputs, for its target. Neighbouring steps keep the same
  // negatives as long as they have no more than `shared_by` inputs between them.
  void choose_outputs(ExampleBatch& batch, Random& random, std::size_t shared_by = 0) const;

 private:
  std::size_t words_;
  std::size_t negatives_;
  bool hierarchical_;
  std::optional<Distribution> noise_;
  HuffmanTree tree_;
};

}  // namespace firth
