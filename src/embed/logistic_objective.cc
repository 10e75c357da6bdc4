#include "embed/logistic_objective.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "embed/column_minibatches.h"
#include "kernels/bags.h"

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

LogisticObjective::LogisticObjective(std::span<const std::uint64_t> counts,
                                     std::span<const std::uint64_t> frequencies,
                                     const Hyperparameters& hyper, const Group& group)
    : hyper_(hyper), words_(counts.size()) {
  if (hyper.negative > 0)
    noise_.emplace(group, negative_weights(frequencies, hyper.negative_power), hyper.sampling);
  if (hyper.hierarchical) tree_ = HuffmanTree(counts);
}

void LogisticObjective::choose_outputs(ExampleBatch& batch, Random& random) const {
  const std::size_t negatives = hyper_.negative;
  const std::size_t shared_by = hyper_.negatives_shared_by;
  const bool hierarchical = hyper_.hierarchical;
  std::size_t served = 0;
  const auto needs_new_negatives = [&](const Step& step) {
    served += step.inputs();
    const bool fresh = served == step.inputs() || served > shared_by;
    if (fresh) served = step.inputs();
    return fresh;
  };
  batch.negatives.resize(std::ranges::count_if(batch.steps, needs_new_negatives) * negatives);
  served = 0;
  if (noise_) noise_->draw(batch.negatives, random.next(), negatives);

  const std::size_t most = 1 + negatives + (hierarchical ? kLongestPath : 0);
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
    if (negatives > 0) add(word, 1);
    if (needs_new_negatives(step)) drawn = {std::exchange(next, next + negatives), negatives};
    for (const Id noise : drawn) add(noise, noise == word ? 0 : -1);
    if (hierarchical)
      tree_.walk(word, [&](Id node, std::int8_t sign) { add(first_node + node, sign); });
    step.outputs = count;
    total += count;
  }
  batch.outputs.resize(total);
  batch.signs.resize(total);
  if (!batch.tied) return;
  batch.inputs.insert(batch.inputs.end(), batch.outputs.begin(), batch.outputs.end());
  batch.outputs.clear();
}

double LogisticObjective::train(const ExampleBatch& batch, std::span<const LeasedRows> tables,
                                Workspace& workspace) const {
  const LeasedRows& inputs = tables[kInputTable];
  const LeasedRows outputs = batch.tied
                                 ? LeasedRows{inputs.rows, inputs.slots.last(batch.signs.size())}
                                 : tables[kOutputTable];
  WindowBatch windows{
      .dim = workspace.dim,
      .input_rows = inputs.rows,
      .output_rows = outputs.rows,
      .inputs = inputs.slots.first(inputs.slots.size() - (batch.tied ? batch.signs.size() : 0)),
      .outputs = outputs.slots,
      .signs = batch.signs,
      .steps = batch.steps,
      .radius = hyper_.window,
      .average = hyper_.average,
      .adagrad = hyper_.adagrad,
      .copy_hot_rows = workspace.copy_hot_rows,
      .first_rate = hyper_.rate_at(batch.task.start),
      .last_rate = hyper_.rate_at(batch.task.end)};

  // With bags, the window kernel trains a scratch row for each in place of the table's rows.
  std::optional<BagBatch> bags;
  if (const std::size_t count = batch.bags.size(); count > 0) {
    const std::size_t stride = inputs.rows.stride;
    if (workspace.scratch.rows() < 2 * count) workspace.scratch = {3 * count, stride};
    bags = {workspace.dim,
            hyper_.adagrad,
            inputs.rows,
            batch.bags.offsets,
            inputs.slots,
            batch.bags.weights,
            batch.bags.gains,
            {workspace.scratch[0].data(), stride},
            {workspace.scratch[count].data(), stride}};
    pool_bags(*bags);
    windows.input_rows = bags->pooled;
    windows.inputs = batch.inputs;
  }
  const double loss =
      workspace.columns == nullptr ? train_windows(windows) : workspace.columns->train(windows);
  if (bags) scatter_changes(*bags);
  return loss;
}

// A score of zero loses log 2, and a Huffman path is on average no longer than `path`.
double LogisticObjective::guessing_loss() const {
  const double path = hyper_.hierarchical ? 2 + std::log2(words_) : 0;
  return std::numbers::ln2 * (1 + static_cast<double>(hyper_.negative) + path);
}

}  // namespace firth
