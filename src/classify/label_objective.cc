#include "classify/label_objective.h"

#include <cmath>
#include <numeric>

#include "kernels/bags.h"

namespace firth {
namespace {

constexpr float kLabelMargin = 3;

}  // namespace

LabelObjective::LabelObjective(const ClassifierSettings& settings, LabelTree tree,
                               std::span<const std::uint64_t> counts, std::uint64_t texts,
                               const Hyperparameters& hyper)
    : settings_(settings),
      hyper_(hyper),
      tree_(std::move(tree)),
      offsets_(prior_offsets(counts, texts)),
      training_offsets_(offsets_) {}

std::vector<float> LabelObjective::prior_offsets(std::span<const std::uint64_t> counts,
                                                 std::uint64_t texts) const {
  std::vector<std::array<std::uint64_t, 2>> no_and_yes(settings_.outputs(counts.size()));
  for (Id label = 0; label < counts.size(); ++label) {
    if (settings_.tree) {
      tree_.walk(label, [&](Id output, bool second) {
        no_and_yes[output][second ? 1 : 0] += counts[label];
      });
    } else {
      no_and_yes[label] = {texts - (settings_.one_vs_all ? std::min(texts, counts[label]) : 0),
                           counts[label]};
    }
  }
  std::vector<float> offsets(no_and_yes.size());
  std::ranges::transform(no_and_yes, offsets.begin(), [](const auto& pair) {
    return std::log((static_cast<float>(pair[1]) + 1) / (static_cast<float>(pair[0]) + 1));
  });
  return offsets;
}

void LabelObjective::train_with_priors(std::span<const std::uint64_t> counts, std::uint64_t texts) {
  training_offsets_ = prior_offsets(counts, texts);
  if (settings_.tree) return;
  // Under softmax the absent labels share a little, or a lone new label would have nothing to beat.
  constexpr float kAbsentShare = 0.01F;
  constexpr float kImpossible = -1e5;
  const auto absent = static_cast<float>(std::ranges::count(counts, 0));
  for (Id label = 0; label < counts.size(); ++label) {
    if (counts[label] == 0)
      training_offsets_[label] =
          settings_.one_vs_all ? kImpossible : std::log(kAbsentShare / absent);
  }
}

// Without a tree, all the steps share one list of all the outputs.
void LabelObjective::choose_outputs(ExampleBatch& batch, Random& /*random*/) const {
  batch.signs.clear();
  batch.outputs.resize(settings_.tree || settings_.dim == 0 ? 0 : offsets_.size());
  std::iota(batch.outputs.begin(), batch.outputs.end(), 0);
  for (Step& step : batch.steps) {
    const std::size_t before = batch.outputs.size();
    for (std::size_t at = step.first; settings_.tree && at < step.last; ++at) {
      tree_.walk(batch.targets[at], [&](Id output, bool second) {
        batch.outputs.push_back(output);
        batch.signs.push_back(second ? 1 : -1);
      });
    }
    step.outputs = settings_.tree ? batch.outputs.size() - before : offsets_.size();
  }
}

template <class Visit>
void LabelObjective::for_each_scored(const ExampleBatch& batch, std::span<const LeasedRows> tables,
                                     Matrix<float>& scratch, const Visit& visit) const {
  std::size_t widest = hyper_.dim;
  for (const Step& step : batch.steps) widest = std::max<std::size_t>(widest, step.outputs);
  if (scratch.width() < widest) scratch = {3, 2 * widest};
  const LeasedRows& inputs = tables[kInputTable];
  const LeasedRows outputs = settings_.dim > 0 ? tables[kOutputTable] : LeasedRows();
  BagBatch bag = {hyper_.dim,
                  false,
                  inputs.rows,
                  {},
                  inputs.slots,
                  batch.bags.weights,
                  batch.bags.gains,
                  {scratch[0].data(), 0},
                  {scratch[1].data(), 0}};
  OutputStep step = {.dim = settings_.dim,
                     .linear = settings_.linear,
                     .pooled = scratch[1].data(),
                     .output_rows = outputs.rows,
                     .outputs = outputs.slots,
                     .softmax = !settings_.tree && !settings_.one_vs_all};
  std::vector<std::uint32_t> second_turns;
  for (std::size_t i = 0, first_output = 0; i < batch.steps.size();
       first_output += batch.steps[i++].outputs) {
    const Step& text = batch.steps[i];
    bag.offsets = std::span(batch.bags.offsets).subspan(i, 2);
    pool_bags(bag);
    step.scores = scratch[2].first(text.outputs);
    if (settings_.tree) {
      step.outputs = outputs.slots.subspan(first_output, text.outputs);
      second_turns.clear();
      for (std::uint32_t at = 0; at < text.outputs; ++at) {
        step.scores[at] = training_offsets_[batch.outputs[first_output + at]];
        if (batch.signs[first_output + at] > 0) second_turns.push_back(at);
      }
      step.targets = second_turns;
    } else {
      std::ranges::copy(training_offsets_, step.scores.begin());
      step.targets = std::span(batch.targets).subspan(text.first, text.last - text.first);
    }
    score_outputs(step);
    visit(step, bag, text);
  }
}

double LabelObjective::train(const ExampleBatch& batch, std::span<const LeasedRows> tables,
                             Workspace& workspace) const {
  const float rate = hyper_.rate_at((batch.task.start + batch.task.end) / 2);
  double loss = 0;
  for_each_scored(batch, tables, workspace.scratch,
                  [&](OutputStep& step, const BagBatch& bag, const Step& text) {
                    // A text's labels have a path each in the tree, and share the step.
                    const float share =
                        settings_.tree ? 1 / static_cast<float>(text.last - text.first) : 1;
                    step.rate = share * rate;
                    step.margin = settings_.tree ? 0 : kLabelMargin;
                    loss += share * descend_outputs(step, bag.pooled[0]);
                    scatter_changes(bag);
                  });
  return loss;
}

void LabelObjective::score(const ExampleBatch& batch, std::span<const LeasedRows> tables,
                           const std::function<void(const OutputStep&)>& visit) const {
  Matrix<float> scratch;
  for_each_scored(batch, tables, scratch,
                  [&](const OutputStep& step, const BagBatch&, const Step&) { visit(step); });
}

double LabelObjective::guessing_loss() const {
  const auto outputs = static_cast<double>(offsets_.size());
  return (kLabelMargin + std::log(outputs + 1)) * (settings_.one_vs_all ? outputs : 1);
}

}  // namespace firth
