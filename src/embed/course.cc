#include "embed/course.h"

#include <cmath>

namespace firth {

void Course::complete(Plan& plan) const {
  Random random(options.seed, Stream::kBlock, plan.task.epoch, plan.task.block);
  examples.arrange(plan, random);
  objective.choose_outputs(plan, random);
}

Batch Course::batch(const Plan& plan, Rows input_rows, std::span<const Slot> inputs,
                    Rows output_rows, std::span<const Slot> outputs) const {
  const bool adagrad = options.optimizer == Optimizer::kAdagrad;
  const auto rate_at = [&](double share_of_run) {
    return static_cast<float>(options.rate.value() *
                              (adagrad ? 1 : std::max(1 - share_of_run, 1e-4)));
  };
  return {.dim = parameters.own_dim(),
          .input_rows = input_rows,
          .output_rows = output_rows,
          .inputs = inputs,
          .outputs = outputs,
          .signs = plan.signs,
          .rounds = plan.rounds,
          .reach = static_cast<std::size_t>(options.window),
          .bag = options.method == WordMethod::kCbow,
          .adagrad = adagrad,
          .first_rate = rate_at(plan.task.start),
          .last_rate = rate_at(plan.task.end)};
}

void Course::finish(const Plan& plan, double loss) const {
  if (std::isnan(loss)) fail_diverged(options.rate.value());
  Tally tally{.loss = loss};
  for (const Round& round : plan.rounds) {
    const std::uint64_t count = options.method == WordMethod::kCbow ? 1 : round.inputs();
    tally.examples += count;
    tally.predictions += count * round.outputs;
    parameters.mark_trained(plan.inputs[round.centre]);  // It is an input of the word next to it.
  }
  schedule.finish(plan.task, tally);
}

}  // namespace firth
