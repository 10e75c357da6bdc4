#include "classify/label_examples.h"

#include <numeric>

namespace firth {

void LabelExamples::load(ExampleBatch& batch) const {
  batch.text.clear();
  if (batch.task.epoch >= calibrated_from_ || !blocks_.calibrates(batch.task.block))
    blocks_.load(batch.task.block, batch.text);
}

void LabelExamples::make_examples(ExampleBatch& batch, Random& /*random*/) const {
  Bags& bags = batch.bags;
  bags.clear();
  batch.inputs.clear();
  batch.targets.clear();
  batch.steps.clear();
  BagMaker maker(space_);
  for_each_labelled_text(
      corpus_, batch.text, [&](std::span<const Id> labels, std::span<const Id> words) {
        const std::size_t first_row = bags.rows.size();
        if (labels.empty() || !maker.add_bag(words, features_, bags)) return;
        // With these gains the pooled row moves by just the step that the kernel asks for.
        const auto weights = std::span(bags.weights).subspan(first_row);
        const float squares =
            space_.settings.mean
                ? std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0F)
                : 1;
        bags.gains.resize(bags.rows.size());
        std::ranges::transform(weights, bags.gains.begin() + first_row,
                               [factor = 1 / squares](float weight) { return factor * weight; });

        const auto first = static_cast<std::uint32_t>(batch.targets.size());
        batch.targets.insert(batch.targets.end(), labels.begin(), labels.end());
        batch.inputs.resize(batch.targets.size(), bags.size() - 1);
        batch.steps.push_back({first, first, static_cast<std::uint32_t>(batch.targets.size()), 0});
      });
}

}  // namespace firth
