#include "embed/objective.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace firth {

std::vector<double> negative_weights(std::span<const std::uint64_t> frequencies, double power) {
  std::vector<double> weights(frequencies.size(), -std::numeric_limits<double>::infinity());
  for (std::size_t id = 0; id < weights.size(); ++id) {
    if (frequencies[id] > 0) weights[id] = power * std::log(static_cast<double>(frequencies[id]));
  }
  const double largest = std::ranges::max(weights);  // In logarithms no power overflows.
  for (double& weight : weights) weight = std::exp(weight - largest);
  return weights;
}

Objective::Objective(std::span<const std::uint64_t> counts,
                     std::span<const std::uint64_t> frequencies, const VectorOptions& options,
                     const Group& group)
    : words_(counts.size()),
      negatives_(options.negative.value()),
      hierarchical_(options.hierarchical) {
  if (negatives_ > 0)
    noise_.emplace(group, negative_weights(frequencies, options.negative_power), options.sampling);
  if (hierarchical_) tree_ = HuffmanTree(counts);
}

void Objective::choose_outputs(ExampleBatch& batch, Random& random, std::size_t shared_by) const {
  std::size_t served = 0;
  const auto needs_new_negatives = [&](const Step& step) {
    served += step.inputs();
    const bool fresh = served == step.inputs() || served > shared_by;
    if (fresh) served = step.inputs();
    return fresh;
  };
  batch.negatives.resize(std::ranges::count_if(batch.steps, needs_new_negatives) * negatives_);
  served = 0;
  if (noise_) noise_->draw(batch.negatives, random.next(), negatives_);

  const std::size_t most = 1 + negatives_ + (hierarchical_ ? kLongestPath : 0);
  const auto first_node = static_cast<Id>(word_rows());
  const Id* next = batch.negatives.data();
  std::span<const Id> drawn;
  const Id* target = batch.targets.data();
  std::size_t total = 0;
  for (Step& step : batch.steps) {
    if (batch.outputs.size() < total + most) {
      batch.outputs.resize(total + total / 8 + most);
      batch.signs.resize(batch.outputs.size());
    }
    Id* const outputs = &batch.outputs[total];
    std::int8_t* const signs = &batch.signs[total];
    std::uint32_t count = 0;
    const auto add = [&](Id key, std::int8_t sign) {
      outputs[count] = key;
      signs[count++] = sign;
    };
    const Id word = *target++;
    if (negatives_ > 0) add(word, 1);
    if (needs_new_negatives(step)) drawn = {std::exchange(next, next + negatives_), negatives_};
    for (const Id noise : drawn) add(noise, noise == word ? 0 : -1);
    if (hierarchical_)
      tree_.walk(word, [&](Id node, std::int8_t sign) { add(first_node + node, sign); });
    step.outputs = count;
    total += count;
  }
  batch.outputs.resize(total);
  batch.signs.resize(total);
}

}  // namespace firth
