#include "embed/vector_trainer.h"

#include <cmath>
#include <numbers>
#include <utility>

#include "base/fail.h"
#include "base/json.h"
#include "base/option_lists.h"
#include "base/workers.h"
#include "text/word_breaker.h"

namespace firth {

VectorTrainer::VectorTrainer(const Corpus& corpus, const WordOptions& options, std::size_t threads)
    : corpus_(corpus),
      options_(options),
      threads_(threads),
      windows_(corpus, options),
      objective_(corpus, options),
      parameters_(corpus.vocabulary, objective_, options, threads),
      schedule_(windows_.blocks(), options.epochs, options.seed) {
  if (objective_.word_rows() + objective_.tree_rows() == 0) {
    fail<DataError>("--hierarchical needs at least two distinct words, and the input has one");
  }
}

void VectorTrainer::inherit(const ModelFile& model, const Monitor& monitor) {
  parameters_.inherit(model, monitor);
  WordOptions before = options_;
  options_from_json(model.section("options"), options_of(before));
  if (before.method != options_.method)
    warn(monitor, "{} was trained with the other --method", model.name());
  if (options_.tokenizer != Tokenizer::kWords || model.tokenizer() == Tokenizer::kWords) return;
  for (std::size_t id = 0; id < model.size(); ++id) {
    if (fold(model.key(id)) == model.key(id)) continue;
    warn(monitor,
         "keys such as {} will not be trained, since the text is case-folded; see --tokenizer "
         "whitespace",
         excerpt(model.key(id)));
    break;
  }
}

void VectorTrainer::restore(const ModelFile& checkpoint) {
  parameters_.restore(checkpoint);
  schedule_.restore(checkpoint);
}

void VectorTrainer::train(const std::function<bool()>& keep_going) {
  const auto work = [this](std::size_t, const std::stop_token& stop) {
    Plan plan;
    while (!stop.stop_requested()) {
      const auto task = schedule_.take();
      if (!task) break;
      schedule_.finish(*task, train_block(*task, plan));
    }
  };
  run_workers(std::min(threads_, windows_.blocks()), work, keep_going);
  schedule_.close_epoch();
}

Tally VectorTrainer::train_block(const Schedule::Task& task, Plan& plan) {
  Random random(options_.seed, Stream::kBlock, task.epoch, task.block);
  windows_.plan_block(task.block, random, plan);
  if (plan.rounds.empty()) return {};
  objective_.choose_outputs(plan, random);

  const bool bag = options_.method == WordMethod::kCbow;
  const Lease inputs = parameters_.inputs().lease(plan.inputs);
  const Lease outputs = parameters_.outputs().lease(plan.outputs);
  Tally tally;
  tally.loss = train_rounds({.dim = static_cast<std::size_t>(options_.dim.value()),
                             .input_rows = {inputs.base, inputs.stride},
                             .output_rows = {outputs.base, outputs.stride},
                             .inputs = inputs.slots,
                             .outputs = outputs.slots,
                             .signs = plan.signs,
                             .rounds = plan.rounds,
                             .reach = static_cast<std::size_t>(options_.window),
                             .bag = bag,
                             .adagrad = options_.optimizer == Optimizer::kAdagrad,
                             .first_rate = rate_at(task.start),
                             .last_rate = rate_at(task.end)});
  if (std::isnan(tally.loss)) fail_diverged(options_.rate.value());

  for (const Round& round : plan.rounds) {
    const std::uint64_t examples = bag ? 1 : round.inputs();
    tally.examples += examples;
    tally.predictions += examples * round.outputs;
    parameters_.mark_trained(plan.inputs[round.centre]);  // It is an input of the word next to it.
  }
  return tally;
}

float VectorTrainer::rate_at(double share_of_run) const {
  const double decay = options_.optimizer == Optimizer::kSgd ? std::max(1 - share_of_run, 1e-4) : 1;
  return static_cast<float>(options_.rate.value() * decay);
}

ModelDraft VectorTrainer::draft(bool state) const {
  ModelDraft draft("words", corpus_.vocabulary);
  draft.account = corpus_.account;
  WordOptions options = options_;
  draft.set("options", options_to_json(options_of(options)));
  parameters_.save(draft, state);
  schedule_.save(draft, state);
  return draft;
}

void VectorTrainer::review(const Monitor& monitor) const {
  if (draft(false).account.predictions == 0) {
    std::size_t lines = 0;  // That have a word.
    std::size_t next_line = 0;
    corpus_.text.for_each_token(
        [&](std::size_t line, Id) { lines += std::exchange(next_line, line + 1) <= line ? 1 : 0; });
    if (lines + corpus_.account.records == corpus_.text.size()) {
      fail<DataError>(
          "nothing was trained: no line has two kept words; put a sentence on each line");
    }
    warn(monitor, "nothing was trained: --subsample {} removed too much of so small a text",
         options_.subsample.value());
  }
  if (const std::size_t untrained = parameters_.untrained(); untrained > 0) {
    warn(monitor,
         "{} of {} words never met another word on a line, or --subsample removed them; "
         "their vectors are random, and flagged as untrained",
         untrained, corpus_.vocabulary.size());
  }
  // Scores of zero lose log 2 on each output, and a Huffman path is on average no longer than this.
  const double path = options_.hierarchical ? 2 + std::log2(corpus_.vocabulary.size()) : 0;
  const double guessing =
      std::numbers::ln2 * (1 + static_cast<double>(options_.negative.value()) + path);
  if (const double loss = progress().loss.value_or(0); loss > 1.1 * guessing) {
    warn(monitor, "the last loss, {:.3g}, is worse than guessing; --rate {} is too high", loss,
         options_.rate.value());
  }
}

}  // namespace firth
