#include "embed/course.h"

#include <cmath>

namespace firth {

void Course::complete(Plan& plan) const {
  Random random(recipe.seed, Stream::kBlock, plan.task.epoch, plan.task.block);
  examples.arrange(plan, random);
  objective.choose_outputs(plan, random, recipe.negatives_shared_by);
  if (!plan.tied) return;
  plan.inputs.insert(plan.inputs.end(), plan.outputs.begin(), plan.outputs.end());
  plan.outputs.clear();
}

Batch Course::batch(const Plan& plan, Rows input_rows, std::span<const Slot> inputs,
                    Rows output_rows, std::span<const Slot> outputs) const {
  return {.dim = parameters.own_dim(),
          .input_rows = input_rows,
          .output_rows = plan.tied ? input_rows : output_rows,
          .inputs = inputs.first(inputs.size() - (plan.tied ? plan.signs.size() : 0)),
          .outputs = plan.tied ? inputs.last(plan.signs.size()) : outputs,
          .signs = plan.signs,
          .rounds = plan.rounds,
          .reach = static_cast<std::size_t>(recipe.window),
          .bag = recipe.bag,
          .adagrad = recipe.optimizer == Optimizer::kAdagrad,
          .first_rate = recipe.rate_at(plan.task.start),
          .last_rate = recipe.rate_at(plan.task.end)};
}

void Course::finish(const Plan& plan, double loss) const {
  if (std::isnan(loss)) fail_diverged(recipe.rate.value());
  Tally tally{.loss = loss};
  for (const Round& round : plan.rounds) {
    const std::uint64_t count = recipe.bag ? 1 : round.inputs();
    tally.examples += count;
    tally.predictions += count * round.outputs;
    parameters.mark_trained(plan.inputs[round.centre]);  // It is an input of the word next to it.
    parameters.mark_trained(plan.inputs[round.first]);   // It may be a document.
  }
  if (plan.tied) {
    for (const Id target : plan.targets) parameters.mark_trained(target);
  }
  schedule.finish(plan.task, tally);
}

}  // namespace firth
