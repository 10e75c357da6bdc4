#include "embed/vector_trainer.h"

#include <cmath>
#include <numbers>
#include <utility>

#include "base/fail.h"
#include "base/json.h"
#include "base/option_lists.h"
#include "text/word_breaker.h"

namespace firth {

VectorTrainer::VectorTrainer(const Corpus& corpus, const WordOptions& options,
                             const Resources& resources)
    : corpus_(corpus),
      options_(options),
      by_columns_(resources.placement == Placement::kColumns),
      channel_(resources.group),
      windows_(corpus, options),
      objective_(corpus.vocabulary.counts, corpus.frequencies, options, resources.group),
      parameters_(corpus.vocabulary, objective_, options, resources),
      schedule_(windows_.blocks(),
                by_columns_ ? Share{0, windows_.blocks()} : windows_.own_blocks(), options.epochs,
                options.seed, by_columns_ ? Group() : resources.group) {
  if (objective_.rows() == 0) {
    fail<DataError>("--hierarchical needs at least two distinct words, and the input has one");
  }
  const auto make_pace = by_columns_             ? column_pace
                         : options.deterministic ? lockstep_pace
                                                 : free_pace;
  pace_ = make_pace({options_, windows_, objective_, parameters_, schedule_}, resources);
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
  ModelDraft draft("words", corpus_.vocabulary);
  draft.account = corpus_.account;
  WordOptions options = options_;
  draft.set("options", options_to_json(options_of(options)));
  parameters_.save(draft, state, funnel);
  schedule_.save(draft, state);
  return draft;
}

void VectorTrainer::review(const Monitor& monitor) const {
  if (schedule_.predictions() == 0) {
    std::size_t lines = 0;  // That have a word.
    std::size_t next_line = 0;
    corpus_.text.for_each_token(
        [&](std::size_t line, Id) { lines += std::exchange(next_line, line + 1) <= line ? 1 : 0; });
    if (channel_.sum(lines) + corpus_.account.records == corpus_.text.size()) {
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
