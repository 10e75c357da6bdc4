#include "embed/vector_trainer.h"

#include <cmath>
#include <numbers>
#include <utility>

#include "base/fail.h"
#include "base/json.h"
#include "text/word_breaker.h"

namespace firth {

// Ranks merge between blocks. With fewer than this each, they work too long on stale rows.
constexpr std::size_t kFewestBlocksPerRank = 8;

Footprint footprint_of(const Subject& subject, const Corpus& corpus) {
  const Recipe& recipe = subject.recipe;
  const bool adagrad = recipe.optimizer == Optimizer::kAdagrad;
  const std::size_t words = corpus.vocabulary.size();
  std::uint64_t rows =
      (subject.has_outputs && recipe.negative > 0 ? words : 0) + (recipe.hierarchical ? words : 0);
  for (const InputRows& inputs : subject.inputs) rows += inputs.keys->size();
  return {rows * padded<float>(recipe.dim.value()) * sizeof(float) * (adagrad ? 2 : 1),
          fmt::format(
              "lower --dim from {}{}{}", Json::parse(subject.options)["dim"].dump(),
              subject.kind == kGraphKind
                  ? ""
                  : fmt::format(", keep fewer than {} keys with --min-count or --max-vocab", words),
              adagrad ? ", halve it with --optimizer sgd" : "")};
}

VectorTrainer::VectorTrainer(const Corpus& corpus, Subject subject, const Resources& resources)
    : corpus_(corpus),
      subject_(std::move(subject)),
      by_columns_(resources.placement == Placement::kColumns),
      channel_(resources.group),
      objective_(corpus.vocabulary.counts, corpus.frequencies, subject_.recipe, resources.group),
      parameters_(subject_, corpus.vocabulary, objective_, resources),
      schedule_(
          subject_.examples->blocks(),
          by_columns_ ? Share{0, subject_.examples->blocks()} : subject_.examples->own_blocks(),
          subject_.recipe.epochs, subject_.recipe.seed, by_columns_ ? Group() : resources.group) {
  if (objective_.rows() == 0) {
    fail<DataError>("--hierarchical needs at least two distinct words, and the input has one");
  }
  const auto make_pace = by_columns_                     ? column_pace
                         : subject_.recipe.deterministic ? lockstep_pace
                                                         : free_pace;
  const Course course = {subject_.recipe, *subject_.examples, objective_, parameters_, schedule_};
  pace_ = resources.device ? gpu_pace(course, corpus.frequencies, resources)
                           : make_pace(course, resources);
}

void VectorTrainer::inherit(const ModelFile& model, const Monitor& monitor) {
  parameters_.inherit(model, monitor);
  Json now = Json::parse(subject_.options);
  Json before = model.section("options");
  if (before.contains("method") && before["method"] != now["method"])
    warn(monitor, "{} was trained with another --method", model.name());
  if (now["tokenizer"] != "words" || model.tokenizer() == Tokenizer::kWords) return;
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
  pace_->run(keep_going);
  parameters_.settle();
  schedule_.settle();
}

Traffic VectorTrainer::traffic() const {
  Traffic traffic = parameters_.store().traffic();
  traffic.seconds_waiting += pace_->seconds_waiting();
  return traffic;
}

Placement VectorTrainer::placement() const {
  return by_columns_ ? Placement::kColumns : parameters_.store().placement();
}

ModelDraft VectorTrainer::draft(bool state, Funnel& funnel) const {
  pace_->fetch();
  ModelDraft draft(subject_.kind, *subject_.keys);
  draft.account = corpus_.account;
  draft.set("options", Json::parse(subject_.options));
  if (subject_.keys != &corpus_.vocabulary)
    std::ranges::move(key_tensors(corpus_.vocabulary, kWordsPrefix),
                      std::back_inserter(draft.tensors));
  parameters_.save(draft, state, funnel);
  schedule_.save(draft, state);
  return draft;
}

void VectorTrainer::review(const Monitor& monitor) const {
  pace_->fetch();
  if (schedule_.predictions() == 0) {
    if (!subject_.examples->has_examples(channel_))
      fail<DataError>("nothing was trained: {}", subject_.why_nothing);
    warn(monitor, "nothing was trained: --subsample {} removed too much of so small an input",
         subject_.recipe.subsample.value());
  }
  if (const std::size_t untrained = parameters_.untrained(); untrained > 0) {
    warn(monitor, "{} of {} {}; their vectors mean nothing, and are flagged as untrained",
         untrained, subject_.keys->size(), subject_.why_untrained);
  }
  const std::size_t ranks = by_columns_ ? 1 : channel_.size();
  if (ranks > 1 && subject_.examples->blocks() < kFewestBlocksPerRank * ranks)
    warn(monitor, "the input is small for {} ranks, and fewer would train it better", ranks);
  // Scores of zero lose log 2 on each output, and a Huffman path is on average no longer than this.
  const double path = subject_.recipe.hierarchical ? 2 + std::log2(corpus_.vocabulary.size()) : 0;
  const double guessing =
      std::numbers::ln2 * (1 + static_cast<double>(subject_.recipe.negative.value()) + path);
  if (const double loss = progress().loss.value_or(0); loss > 1.1 * guessing) {
    warn(monitor, "the last loss, {:.3g}, is worse than guessing; --rate {} is too high", loss,
         subject_.recipe.rate.value());
  }
}

}  // namespace firth
