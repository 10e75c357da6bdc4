#include "embed/vector_trainer.h"

#include <cmath>
#include <numbers>
#include <utility>

#include "base/fail.h"
#include "json/json.h"
#include "text/word_breaker.h"

namespace firth {

// Ranks merge between blocks. With fewer than this each, they work too long on stale rows.
constexpr std::size_t kFewestBlocksPerRank = 8;

Footprint footprint_of(const ModelSpec& spec, const Corpus& corpus) {
  const Hyperparameters& hyper = spec.hyper;
  const bool adagrad = hyper.optimizer == Optimizer::kAdagrad;
  const std::size_t words = corpus.vocabulary.size();
  std::uint64_t rows =
      (spec.has_outputs && hyper.negative > 0 ? words : 0) + (hyper.hierarchical ? words : 0);
  for (const InputRows& inputs : spec.inputs) rows += inputs.keys->size();
  return {rows * padded<float>(hyper.dim.value()) * sizeof(float) * (adagrad ? 2 : 1),
          fmt::format(
              "lower --dim from {}{}{}", Json::parse(spec.options)["dim"].dump(),
              spec.kind == kGraphKind
                  ? ""
                  : fmt::format(", keep fewer than {} keys with --min-count or --max-vocab", words),
              adagrad ? ", halve it with --optimizer sgd" : "")};
}

VectorTrainer::VectorTrainer(const Corpus& corpus, ModelSpec spec, const Resources& resources)
    : corpus_(corpus),
      spec_(std::move(spec)),
      by_columns_(resources.placement == Placement::kColumns),
      comm_(resources.group),
      objective_(corpus.vocabulary.counts, corpus.frequencies, spec_.hyper, resources.group),
      parameters_(spec_, corpus.vocabulary, objective_, resources),
      schedule_(spec_.examples->blocks(),
                by_columns_ ? Range{0, spec_.examples->blocks()} : spec_.examples->own_blocks(),
                spec_.hyper.epochs, spec_.hyper.seed, by_columns_ ? Group() : resources.group) {
  if (objective_.rows() == 0) {
    fail<DataError>("--hierarchical needs at least two distinct words, and the input has one");
  }
  const auto make_pace = by_columns_                 ? make_column_executor
                         : spec_.hyper.deterministic ? make_deterministic_executor
                                                     : make_hogwild_executor;
  const TrainingContext context = {spec_.hyper, *spec_.examples, objective_, parameters_,
                                   schedule_};
  executor_ = resources.device ? make_gpu_executor(context, corpus.frequencies, resources)
                               : make_pace(context, resources);
}

void VectorTrainer::warm_start(const ModelFile& model, const Monitor& monitor) {
  parameters_.warm_start(model, monitor);
  Json now = Json::parse(spec_.options);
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
  executor_->run(keep_going);
  parameters_.settle();
  schedule_.settle();
}

Traffic VectorTrainer::traffic() const {
  Traffic traffic = parameters_.store().traffic();
  traffic.seconds_waiting += executor_->seconds_waiting();
  return traffic;
}

Placement VectorTrainer::placement() const {
  return by_columns_ ? Placement::kColumns : parameters_.store().placement();
}

ModelDraft VectorTrainer::draft(bool state, StreamingGather& gather) const {
  executor_->fetch();
  ModelDraft draft(spec_.kind, *spec_.keys);
  draft.account = corpus_.account;
  draft.set("options", Json::parse(spec_.options));
  if (spec_.keys != &corpus_.vocabulary)
    std::ranges::move(key_tensors(corpus_.vocabulary, kWordsPrefix),
                      std::back_inserter(draft.tensors));
  parameters_.save(draft, state, gather);
  schedule_.save(draft, state);
  return draft;
}

void VectorTrainer::review(const Monitor& monitor) const {
  executor_->fetch();
  if (schedule_.predictions() == 0) {
    if (!spec_.examples->has_examples(comm_))
      fail<DataError>("nothing was trained: {}", spec_.why_nothing);
    warn(monitor, "nothing was trained: --subsample {} removed too much of so small an input",
         spec_.hyper.subsample.value());
  }
  if (const std::size_t untrained = parameters_.untrained(); untrained > 0) {
    warn(monitor, "{} of {} {}; their vectors mean nothing, and are flagged as untrained",
         untrained, spec_.keys->size(), spec_.why_untrained);
  }
  const std::size_t ranks = by_columns_ ? 1 : comm_.size();
  if (ranks > 1 && spec_.examples->blocks() < kFewestBlocksPerRank * ranks)
    warn(monitor, "the input is small for {} ranks, and fewer would train it better", ranks);
  // Scores of zero lose log 2 on each output, and a Huffman path is on average no longer than this.
  const double path = spec_.hyper.hierarchical ? 2 + std::log2(corpus_.vocabulary.size()) : 0;
  const double guessing =
      std::numbers::ln2 * (1 + static_cast<double>(spec_.hyper.negative.value()) + path);
  if (const double loss = progress().loss.value_or(0); loss > 1.1 * guessing) {
    warn(monitor, "the last loss, {:.3g}, is worse than guessing; --rate {} is too high", loss,
         spec_.hyper.rate.value());
  }
}

}  // namespace firth
