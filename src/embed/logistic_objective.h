// word2vec's loss: a logistic regression on the target against negative samples, on each node of
// the target's Huffman path (hierarchical softmax), or on both.
#pragma once

#include <optional>

#include "embed/huffman.h"
#include "embed/hyperparameters.h"
#include "embed/objective.h"

namespace firth {

// Each word's weight as a negative: its frequency raised to `power`, or 0 if it never occurs.
std::vector<double> negative_weights(std::span<const std::uint64_t> frequencies, double power);

class LogisticObjective final : public Objective {
 public:
  static constexpr std::size_t kLongestPath = 160;  // 64-bit counts allow no deeper tree.

  // The tree follows the words' counts, and the negatives their frequencies in this input.
  LogisticObjective(std::span<const std::uint64_t> counts,
                    std::span<const std::uint64_t> frequencies, const Hyperparameters& hyper,
                    const Group& group);

  // The output table has a row for each word if there are negatives, and then the tree's nodes.
  std::size_t word_rows() const { return hyper_.negative > 0 ? words_ : 0; }
  std::size_t tree_rows() const { return hyper_.hierarchical ? words_ - 1 : 0; }
  std::size_t rows() const { return word_rows() + tree_rows(); }
  const HuffmanTree& tree() const { return tree_; }

  void choose_outputs(ExampleBatch& batch, Random& random) const override;
  double train(const ExampleBatch& batch, std::span<const LeasedRows> tables,
               Workspace& workspace) const override;
  double guessing_loss() const override;

 private:
  Hyperparameters hyper_;
  std::size_t words_;
  std::optional<Distribution> noise_;
  HuffmanTree tree_;
};

}  // namespace firth
