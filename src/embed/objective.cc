#include "embed/objective.h"

#include <algorithm>
#include <cmath>

namespace firth {
namespace {

// Each drawn negative serves this many rounds, so only one use in so many waits for main memory.
constexpr std::size_t kUses = 5;
// The uses are this many rounds apart: far enough that they meet different context words, and near
// enough that the row is still in the core's cache.
constexpr std::size_t kUseGap = 23;

}  // namespace

AliasTable negative_distribution(std::span<const std::uint64_t> frequencies, double power) {
  std::vector<double> weights(frequencies.size(), -std::numeric_limits<double>::infinity());
  for (std::size_t id = 0; id < weights.size(); ++id) {
    if (frequencies[id] > 0) weights[id] = power * std::log(static_cast<double>(frequencies[id]));
  }
  const double largest = std::ranges::max(weights);  // In logarithms no power overflows.
  for (double& weight : weights) weight = std::exp(weight - largest);
  return AliasTable(weights);
}

Objective::Objective(const Corpus& corpus, const VectorOptions& options)
    : words_(corpus.vocabulary.size()),
      negatives_(options.negative.value()),
      hierarchical_(options.hierarchical) {
  if (negatives_ > 0) noise_ = negative_distribution(corpus.frequencies, options.negative_power);
  if (hierarchical_) tree_ = HuffmanTree(corpus.vocabulary.counts);
}

void Objective::choose_outputs(Plan& plan, Random& random) const {
  const std::size_t fresh = divide_up(negatives_, kUses);
  std::vector<Id> pool((plan.rounds.size() + kUseGap * kUses) * fresh);
  for (Id& word : pool) word = noise_.draw(random);
  std::vector<std::size_t> offsets(negatives_);
  for (std::size_t k = 0; k < negatives_; ++k) offsets[k] = k / fresh * kUseGap * fresh + k % fresh;

  constexpr std::size_t kLongestPath = 160;  // 64-bit counts allow no deeper tree.
  const std::size_t most = 1 + negatives_ + (hierarchical_ ? kLongestPath : 0);
  const auto first_node = static_cast<Id>(word_rows());
  const Id* drawn = pool.data();
  std::size_t total = 0;
  for (Round& round : plan.rounds) {
    if (plan.outputs.size() < total + most) {
      plan.outputs.resize(total + total / 8 + most);
      plan.signs.resize(plan.outputs.size());
    }
    Id* const outputs = &plan.outputs[total];
    std::int8_t* const signs = &plan.signs[total];
    std::uint32_t count = 0;
    const auto add = [&](Id key, std::int8_t sign) {
      outputs[count] = key;
      signs[count++] = sign;
    };
    const Id word = plan.inputs[round.centre];
    if (negatives_ > 0) add(word, 1);
    for (const std::size_t offset : offsets) add(drawn[offset], drawn[offset] == word ? 0 : -1);
    drawn += fresh;
    if (hierarchical_)
      tree_.walk(word, [&](Id node, std::int8_t sign) { add(first_node + node, sign); });
    round.outputs = count;
    total += count;
  }
  plan.outputs.resize(total);
  plan.signs.resize(total);
}

}  // namespace firth
