#include "embed/subject.h"

#include <cmath>

#include "base/fail.h"
#include "base/json.h"
#include "base/option_lists.h"
#include "embed/edge_samples.h"
#include "embed/passages.h"
#include "embed/walks.h"
#include "model/vector_tables.h"

namespace firth {
namespace {

// Averaging shrinks the noise that breaks the symmetry, so the members of a bag start larger.
float spread_for(const VectorOptions& options, bool averaged) {
  const auto dim = static_cast<float>(options.dim.value());
  return averaged ? 1.4F / std::sqrt(dim) : 2 / dim;
}

template <class Options>
Recipe window_recipe(const Options& options, bool bag) {
  return {options, options, bag, false, static_cast<std::size_t>(options.window + 1)};
}

template <class Options>
Subject subject_of(const std::string& kind, const Corpus& corpus, Options& options,
                   const Recipe& recipe) {
  return {.kind = kind,
          .options = json_text(options_to_json(options_of(options))),
          .recipe = recipe,
          .keys = &corpus.vocabulary,
          .inputs = {{kVectorsTensor, &corpus.vocabulary, spread_for(recipe, recipe.bag)}}};
}

}  // namespace

Recipe recipe_of(const WordOptions& options) {
  return window_recipe(options, options.method == WordMethod::kCbow);
}

Recipe recipe_of(const DocOptions& options) {
  // A lone input is a bag of one, for which that kernel is faster.
  Recipe recipe = window_recipe(options, !options.train_words);
  recipe.steps_per_input = 1;
  return recipe;
}

Subject make_subject(const Corpus& corpus, WordOptions options, const Group& /*group*/) {
  Subject subject = subject_of(kWordsKind, corpus, options, recipe_of(options));
  subject.examples = std::make_unique<Passages>(corpus, subject.recipe);
  subject.why_untrained = "words never met another word on a line, or --subsample removed them";
  subject.why_nothing = "no line has two kept words; put a sentence on each line";
  return subject;
}

Subject make_subject(const Corpus& corpus, DocOptions options, const Group& group) {
  Subject subject = subject_of(kDocsKind, corpus, options, recipe_of(options));
  const bool context = options.method == DocMethod::kDm || options.train_words;
  subject.keys = &corpus.documents;
  // Where words break the symmetry, a document's noise would only hide what little it learns.
  subject.inputs = {
      {kVectorsTensor, &corpus.documents, spread_for(options, false) / (context ? 100.0F : 1)}};
  if (context)
    subject.inputs.insert(subject.inputs.begin(), {kWordsTensor, &corpus.vocabulary,
                                                   spread_for(options, subject.recipe.bag)});
  subject.examples = std::make_unique<Paragraphs>(corpus, subject.recipe, context, Channel(group));
  subject.why_untrained = "documents have no kept word, or --subsample removed them all";
  return subject;
}

Subject make_subject(const Corpus& corpus, GraphOptions options, const Group& group) {
  Subject subject = subject_of(kGraphKind, corpus, options, window_recipe(options, false));
  Recipe& recipe = subject.recipe;
  if (options.method != GraphMethod::kLine) {
    // Ranks walk in different communities, so their replicas drift apart sooner than words' do.
    recipe.merge_haste = 8;
    subject.examples = std::make_unique<Walks>(corpus, options, recipe, group);
    subject.why_untrained = "nodes are isolated, or no walk met them";
    return subject;
  }
  recipe.bag = true;
  recipe.steps_per_input = 1;
  recipe.window = 8;  // It only says how far ahead to prefetch.
  if (options.order == Order::kBoth) {
    recipe.dim = options.dim.value() / 2;
    subject.inputs.push_back(subject.inputs[0]);
    subject.inputs[0].tensor = "first_order";
    subject.inputs[1].tensor = "second_order";
  }
  subject.has_outputs = options.order != Order::kFirst;
  subject.examples = std::make_unique<EdgeSamples>(corpus.graph, options, group);
  subject.why_untrained =
      "nodes were in no drawn edge; the second order needs one that leaves them";
  return subject;
}

Subject make_subject(const Corpus& corpus, ItemOptions options, const Group& /*group*/) {
  ItemOptions spelled_out = options;
  const bool whole = options.window == ItemOptions::kWholeSequence;
  if (whole) {
    const auto longest = corpus.account.events.find("longest_sequence");
    if (longest == corpus.account.events.end())
      fail<DataError>("the checkpoint is damaged: its account lacks the longest sequence");
    spelled_out.window =
        static_cast<std::int64_t>(std::clamp<std::uint64_t>(longest->second, 2, kMaxWindow + 1)) -
        1;
  }
  Subject subject = subject_of(kItemsKind, corpus, options, window_recipe(spelled_out, false));
  subject.recipe.full_reach = whole;
  // Fetching negatives is most of a small round, so short sequences share them as a window does.
  subject.recipe.negatives_shared_by = 6;
  subject.examples = std::make_unique<Passages>(corpus, subject.recipe);
  subject.why_untrained = "items never met another in a sequence, or --subsample removed them";
  subject.why_nothing = "no sequence has two kept items; see --user-column, --gap and --min-count";
  return subject;
}

}  // namespace firth
