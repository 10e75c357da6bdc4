#include "embed/model_spec.h"

#include <cmath>

#include "base/fail.h"
#include "embed/examples/edge_samples.h"
#include "embed/examples/text_examples.h"
#include "embed/examples/walks.h"
#include "json/json.h"
#include "model/vector_tables.h"
#include "options/option_lists.h"

namespace firth {
namespace {

// Averaging shrinks the noise that breaks the symmetry, so the members of a bag start larger.
float spread_for(const VectorOptions& options, bool averaged) {
  const auto dim = static_cast<float>(options.dim.value());
  return averaged ? 1.4F / std::sqrt(dim) : 2 / dim;
}

template <class Options>
Hyperparameters window_recipe(const Options& options, bool bag) {
  return {options, options, bag, false, static_cast<std::size_t>(options.window + 1)};
}

template <class Options>
ModelSpec subject_of(const std::string& kind, const Corpus& corpus, Options& options,
                     const Hyperparameters& hyper) {
  return {.kind = kind,
          .options = json_text(options_to_json(options_of(options))),
          .hyper = hyper,
          .keys = &corpus.vocabulary,
          .inputs = {{kVectorsTensor, &corpus.vocabulary, spread_for(hyper, hyper.bag)}}};
}

}  // namespace

Hyperparameters recipe_of(const WordOptions& options) {
  return window_recipe(options, options.method == WordMethod::kCbow);
}

Hyperparameters recipe_of(const DocOptions& options) {
  // A lone input is a bag of one, for which that kernel is faster.
  Hyperparameters hyper = window_recipe(options, !options.train_words);
  hyper.steps_per_input = 1;
  return hyper;
}

ModelSpec make_subject(const Corpus& corpus, WordOptions options, const Group& /*group*/) {
  ModelSpec spec = subject_of(kWordsKind, corpus, options, recipe_of(options));
  spec.examples = std::make_unique<TextExamples>(corpus, spec.hyper);
  spec.why_untrained = "words never met another word on a line, or --subsample removed them";
  spec.why_nothing = "no line has two kept words; put a sentence on each line";
  return spec;
}

ModelSpec make_subject(const Corpus& corpus, DocOptions options, const Group& group) {
  ModelSpec spec = subject_of(kDocsKind, corpus, options, recipe_of(options));
  const bool with_words = options.method == DocMethod::kDm || options.train_words;
  spec.keys = &corpus.documents;
  // Where words break the symmetry, a document's noise would only hide what little it learns.
  spec.inputs = {
      {kVectorsTensor, &corpus.documents, spread_for(options, false) / (with_words ? 100.0F : 1)}};
  if (with_words)
    spec.inputs.insert(spec.inputs.begin(),
                       {kWordsTensor, &corpus.vocabulary, spread_for(options, spec.hyper.bag)});
  spec.examples =
      std::make_unique<DocumentExamples>(corpus, spec.hyper, with_words, Communicator(group));
  spec.why_untrained = "documents have no kept word, or --subsample removed them all";
  return spec;
}

ModelSpec make_subject(const Corpus& corpus, GraphOptions options, const Group& group) {
  ModelSpec spec = subject_of(kGraphKind, corpus, options, window_recipe(options, false));
  Hyperparameters& hyper = spec.hyper;
  if (options.method != GraphMethod::kLine) {
    // Ranks walk in different communities, so their replicas drift apart sooner than words' do.
    hyper.merge_haste = 8;
    spec.examples = std::make_unique<Walks>(corpus, options, hyper, group);
    spec.why_untrained = "nodes are isolated, or no walk met them";
    return spec;
  }
  hyper.bag = true;
  hyper.steps_per_input = 1;
  hyper.window = 8;  // It only says how far ahead to prefetch.
  if (options.order == Order::kBoth) {
    hyper.dim = options.dim.value() / 2;
    spec.inputs.push_back(spec.inputs[0]);
    spec.inputs[0].tensor = "first_order";
    spec.inputs[1].tensor = "second_order";
  }
  spec.has_outputs = options.order != Order::kFirst;
  spec.examples = std::make_unique<EdgeSamples>(corpus.graph, options, group);
  spec.why_untrained = "nodes were in no drawn edge; the second order needs one that leaves them";
  return spec;
}

ModelSpec make_subject(const Corpus& corpus, ItemOptions options, const Group& /*group*/) {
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
  ModelSpec spec = subject_of(kItemsKind, corpus, options, window_recipe(spelled_out, false));
  spec.hyper.full_radius = whole;
  // Fetching negatives is most of a small step, so short sequences share them as a window does.
  spec.hyper.negatives_shared_by = 6;
  spec.examples = std::make_unique<TextExamples>(corpus, spec.hyper);
  spec.why_untrained = "items never met another in a sequence, or --subsample removed them";
  spec.why_nothing = "no sequence has two kept items; see --user-column, --gap and --min-count";
  return spec;
}

}  // namespace firth
