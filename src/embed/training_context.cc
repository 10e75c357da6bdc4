#include "embed/training_context.h"

#include <cmath>

namespace firth {

void TrainingContext::make_batch(ExampleBatch& batch) const {
  Random random(hyper.seed, Stream::kBlock, batch.task.epoch, batch.task.block);
  examples.make_examples(batch, random);
  objective.choose_outputs(batch, random);
}

Tally TrainingContext::tally(const ExampleBatch& batch, double loss) const {
  if (std::isnan(loss)) fail_diverged(hyper.rate);
  Tally tally = {loss, batch.histories.size(), batch.histories.predictions};
  for (const Step& step : batch.steps) {
    const std::uint64_t count = hyper.average ? 1 : step.inputs();
    tally.examples += count;
    tally.predictions += count * step.outputs;
    // Two marks a step cover all inputs: a word is the centre of some step, and a document's row is
    // the first input of its steps.
    parameters.mark_trained(batch.input_row(step.centre));
    parameters.mark_trained(batch.input_row(step.first));
  }
  if (batch.tied) {
    for (const Id target : batch.targets) parameters.mark_trained(target);
  }
  return tally;
}

}  // namespace firth
