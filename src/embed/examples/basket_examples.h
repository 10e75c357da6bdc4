// Examples for the recommender. A few items of a basket are predicted from the user's earlier
// baskets and, half of the time, from some of the basket's other items, so the order within a
// basket never matters.
#pragma once

#include "embed/examples/baskets.h"
#include "embed/examples/example_source.h"

namespace firth {

// Every rank holds all the baskets, and trains its share of the blocks.
class BasketExamples final : public ExampleSource {
 public:
  // User u has the events from `offsets[u]` to `offsets[u + 1]`. Only the first `items` are known.
  BasketExamples(std::span<const UserEvent> events, std::span<const std::uint64_t> offsets,
                 std::size_t items, std::uint64_t seed, const Group& group);

  std::size_t blocks() const override { return blocks_; }
  Range own_blocks() const override { return own_; }
  std::uint64_t tokens() const override { return tokens_; }
  void make_examples(ExampleBatch& batch, Random& random) const override;

  // For each item, the sum of its weights as a target: in all the events, and in an epoch, which
  // replays only a sample of those that are not fresh. Both are 0 if it meets no other item.
  std::span<const double> totals() const { return totals_; }
  std::span<const double> totals_per_epoch() const { return totals_per_epoch_; }
  // The share of the events in which a user takes an item again.
  double repeat_share() const;
  // The share of the users who have had the item.
  double reach(std::size_t item) const { return takers_[item] / static_cast<double>(users_); }

 private:
  // The basket to predict, and the first of its user's.
  struct Example {
    std::uint32_t basket;
    std::uint32_t first;
  };

  void add_user(std::span<const UserEvent> known, std::vector<std::uint32_t>& last_met);
  void add_example(Example example, HistoryExamples& examples, Random& random) const;

  Baskets baskets_;
  std::vector<float> target_weights_;  // For each event.
  std::vector<Example> epoch_;         // Shuffled. An entry may stand for a draw from `old_`.
  std::vector<Example> old_;
  std::vector<double> totals_;
  std::vector<double> totals_per_epoch_;
  std::vector<std::uint32_t> takers_;  // Each item's distinct users.
  std::size_t users_ = 0;
  std::uint64_t tokens_ = 0;
  std::size_t blocks_ = 0;
  Range own_;
};

}  // namespace firth
