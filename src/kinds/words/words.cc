// Word embeddings by word2vec, skip-gram or CBOW, and with --subwords by fastText's method.

#include "embed/examples/bag_examples.h"
#include "embed/examples/text_examples.h"
#include "kinds/vector_kind.h"
#include "kinds/words/fine_tuning.h"
#include "kinds/words/postprocessing.h"
#include "kinds/words/subword_spec.h"
#include "kinds/words/undertraining.h"
#include "kinds/words/word_inferrer.h"
#include "model/subwords.h"

namespace firth {
namespace {

constexpr EpochRule kWordEpochs = {.usual = 5, .enough_tokens = 10'000'000};

// The n-grams of an --init model stay as they are, since its rows would mean nothing under others.
void inherit_subwords(WordOptions& options, const ModelFile& init) {
  if (!has_subwords(init)) {
    if (!options.subwords) return;
    fail<OptionError>("--init {} has no subwords; leave --subwords out, or train anew",
                      init.name());
  }
  const NgramHasher old = Subwords(init).hasher();
  inherit_option(advice("--min-n"), options.min_n, old.min_n, init);
  inherit_option(advice("--max-n"), options.max_n, old.max_n, init);
  inherit_option(advice("--buckets"), options.buckets, old.buckets, init);
  if (options.floret && !old.floret)
    fail<OptionError>("--init {} was trained without --floret", init.name());
  options.floret = old.floret;
  options.subwords = true;
}

void resolve_subwords(WordOptions& options, const ModelFile* init) {
  options.subwords = options.subwords || options.floret;
  if (init != nullptr) inherit_subwords(options, *init);
  if (!options.subwords) {
    if (options.min_n || options.max_n || options.buckets)
      fail<OptionError>("--min-n, --max-n and --buckets apply only with --subwords");
    return;
  }
  options.min_n = options.min_n.value_or(std::min<std::int64_t>(3, options.max_n.value_or(3)));
  options.max_n = options.max_n.value_or(std::max<std::int64_t>(6, *options.min_n));
  options.buckets = options.buckets.value_or(options.floret ? 200'000 : 2'000'000);
  if (options.min_n > options.max_n)
    fail<OptionError>("--min-n {} is more than --max-n {}", *options.min_n, *options.max_n);
}

NgramHasher hasher_of(const WordOptions& options) {
  return {static_cast<std::size_t>(options.min_n.value()),
          static_cast<std::size_t>(options.max_n.value()),
          static_cast<std::uint32_t>(options.buckets.value()), options.floret};
}

// Why the model cannot be post-processed, or nothing.
std::string obstacle_to_postprocessing(const WordOptions& options) {
  if (options.subwords) return advice("--subwords, since an unseen word has no output vector");
  if (options.hierarchical) return advice("--hierarchical, whose tree would no longer fit");
  if (options.dim > kMostPostprocessedDim) return advice("a --dim above {}", kMostPostprocessedDim);
  return "";
}

class WordsKind final : public VectorKind {
 public:
  WordsKind()
      : VectorKind({.name = "words",
                    .defaults = with_epochs_by_size(WordOptions()),
                    .summary = "Learn word embeddings from text (word2vec, fastText)",
                    .example = "firth train words corpus.txt.gz -o words.firth --dim 300",
                    .input_help = "Text with a sentence or a paragraph on each line, or a table",
                    .title = "Word vectors",
                    .key_noun = "words"}) {}

  OptionList flags(ModelOptions& any) const override {
    auto& options = std::get<WordOptions>(any);
    Option postprocess = choice(
        "postprocess", options.postprocess, {"no", "yes"},
        "Improve the finished vectors: add the output vectors, then centre and partly whiten "
        "them (default: yes; no with --init, --subwords or --hierarchical, or if there are "
        "fewer than 4 words for each dimension)");
    postprocess.placeholder = "yes|no";
    const OptionList own = {
        choice("method", options.method, {"skipgram", "cbow"},
               "skipgram predicts a word from each of its context words, and cbow from their mean"),
        option("subwords", options.subwords,
               "Also learn character n-grams, as fastText does, so that any word has a vector"),
        option("min-n", options.min_n, {1, kLongestNgram},
               "Characters in the shortest n-gram (default: 3)"),
        option("max-n", options.max_n, {1, kLongestNgram},
               "Characters in the longest n-gram (default: 6)"),
        option("buckets", options.buckets, {1, kMostBuckets},
               "Rows that the n-grams are hashed into (default: 2000000, or 200000 with --floret)"),
        option("floret", options.floret,
               "Learn subwords as floret does, for spaCy: words are hashed too, and have no rows "
               "of their own")};
    return own + text_vector_options(options, "128", kWordEpochs) + text_options(options) +
           start_options(options) +
           OptionList{option("init-rate", options.init_rate, {0, 1},
                             "The words of --init learn at this multiple of --rate (default: the "
                             "square of the new text's share of all the text, 0.05 at least)"),
                      postprocess};
  }

  void resolve_defaults(ModelOptions& any, const ModelFile* init) const override {
    auto& options = std::get<WordOptions>(any);
    check_init(init);
    resolve_subwords(options, init);
    if (options.init_rate && options.init.empty())
      fail<OptionError>("--init-rate applies only with --init");
    resolve_vector_defaults(options, init, 128,
                            options.method == WordMethod::kCbow ? kCbowRates : kSkipgramRates);
    if (const std::string obstacle = obstacle_to_postprocessing(options);
        options.postprocess == true && !obstacle.empty())
      fail<OptionError>("--postprocess yes cannot be used with {}; leave it out", obstacle);
  }

  void check_run(const ModelOptions& any, const RunOptions& run,
                 const Resources& resources) const override {
    VectorKind::check_run(any, run, resources);
    if (run.device != Device::kCuda) return;
    const auto& options = std::get<WordOptions>(any);
    if (options.subwords)
      fail<OptionError>("--device cuda cannot train --subwords; use --device cpu");
    if (options.init_rate.value_or(1) < 1)
      fail<OptionError>("--device cuda cannot train with an --init-rate below 1; use --device cpu");
  }

  Corpus read(ModelOptions& any, const ReadRequest& request) const override {
    auto& options = std::get<WordOptions>(any);
    request.filter.keeps_phrase_parts = true;
    Corpus corpus = read_corpus(request.inputs, options, request.filter, Split::kBetweenTokens,
                                request.context);
    if (request.init != nullptr && !options.init_rate && !request.on_gpu)
      options.init_rate = default_init_rate(corpus, *request.init);
    resolve_text_vector_defaults(options, corpus, request.init, kWordEpochs);
    if (!options.postprocess) {
      options.postprocess = request.init == nullptr &&
                            obstacle_to_postprocessing(options).empty() &&
                            suits_postprocessing(corpus.vocabulary.size(), options.dim.value());
    }
    return corpus;
  }

  ModelSpec describe(const ModelOptions& any, const Corpus& corpus,
                     const Group& group) const override {
    const auto& options = std::get<WordOptions>(any);
    Hyperparameters hyper(options, options);
    hyper.average = options.method == WordMethod::kCbow;
    ModelSpec spec = word2vec_spec(corpus, hyper, group);
    spec.examples = std::make_unique<TextExamples>(corpus, hyper);
    spec.why_untrained =
        advice("words never met another word on a line, or --subsample removed them");
    spec.why_nothing = "no line has two kept words; put a sentence on each line";
    return spec;
  }

  void extend(ModelSpec& spec, const ModelOptions& any,
              const TrainerRequest& request) const override {
    const auto& options = std::get<WordOptions>(any);
    const ModelFile* const earlier = request.init != nullptr ? request.init : request.checkpoint;
    inherit_centre(spec, request);
    // It is unset in a checkpoint of the first release, whose run ends as it would have then.
    if (options.postprocess == true && spec.keys->size() > 1)
      add_postprocessing(spec, request.resources.threads);
    const double init_rate = options.init_rate.value_or(1);
    if (!options.subwords && init_rate == 1) return;
    const auto bags =
        options.subwords
            ? add_subwords(spec, request.corpus, hasher_of(options), earlier)
            : std::make_shared<Bags>(single_row_bags(request.corpus.vocabulary.size()));
    if (init_rate < 1)
      slow_inherited_rows(*bags, init_rate, *earlier, request.init == nullptr, spec);
    spec.examples = std::make_unique<BagExamples>(request.corpus, spec.hyper, bags);
  }

  void review(const ModelFile& model, const Monitor& monitor) const override {
    warn_of_undertraining(model, monitor);
  }

  std::unique_ptr<Inferrer> make_inferrer(const ModelFile& model,
                                          const InferOptions& options) const override {
    return std::make_unique<WordInferrer>(model, options);
  }
};

}  // namespace

const Kind& kind_for(const WordOptions& /*options*/) {
  static const WordsKind kKind;
  return kKind;
}

}  // namespace firth
