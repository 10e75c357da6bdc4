#include "embed/training_context.h"

#include <cmath>

namespace firth {

void TrainingContext::complete(ExampleBatch& batch) const {
  Random random(hyper.seed, Stream::kBlock, batch.task.epoch, batch.task.block);
  examples.arrange(batch, random);
  objective.choose_outputs(batch, random, hyper.negatives_shared_by);
  if (!batch.tied) return;
  batch.inputs.insert(batch.inputs.end(), batch.outputs.begin(), batch.outputs.end());
  batch.outputs.clear();
}

WindowBatch TrainingContext::batch(const ExampleBatch& batch, Rows input_rows,
                                   std::span<const Slot> inputs, Rows output_rows,
                                   std::span<const Slot> outputs) const {
  return {.dim = parameters.own_dim(),
          .input_rows = input_rows,
          .output_rows = batch.tied ? input_rows : output_rows,
          .inputs = inputs.first(inputs.size() - (batch.tied ? batch.signs.size() : 0)),
          .outputs = batch.tied ? inputs.last(batch.signs.size()) : outputs,
          .signs = batch.signs,
          .steps = batch.steps,
          .radius = static_cast<std::size_t>(hyper.window),
          .bag = hyper.bag,
          .adagrad = hyper.optimizer == Optimizer::kAdagrad,
          .first_rate = hyper.rate_at(batch.task.start),
          .last_rate = hyper.rate_at(batch.task.end)};
}

void TrainingContext::finish(const ExampleBatch& batch, double loss) const {
  if (std::isnan(loss)) fail_diverged(hyper.rate.value());
  Tally tally{.loss = loss};
  for (const Step& step : batch.steps) {
    const std::uint64_t count = hyper.bag ? 1 : step.inputs();
    tally.examples += count;
    tally.predictions += count * step.outputs;
    parameters.mark_trained(batch.inputs[step.centre]);  // It is an input of the word next to it.
    parameters.mark_trained(batch.inputs[step.first]);   // It may be a document.
  }
  if (batch.tied) {
    for (const Id target : batch.targets) parameters.mark_trained(target);
  }
  schedule.finish(batch.task, tally);
}

}  // namespace firth
