// Topics by latent Dirichlet allocation (LDA). The keys are the words.

#include "corpus/design.h"
#include "corpus/document_ids.h"
#include "formats/bag_of_words.h"
#include "kinds/list.h"
#include "kinds/topics/exports.h"
#include "kinds/topics/guides.h"
#include "kinds/topics/held_out_tokens.h"
#include "kinds/topics/topic_inferrer.h"
#include "topics/topic_trainer.h"
#include "vocab/stop_words.h"

namespace firth {
namespace {

std::string inherited_stop_words(const TopicOptions& before, const ModelFile& init) {
  for (const Path& file : stop_word_files(before.stop_words)) {
    if (std::error_code absent; exists(file, absent)) continue;
    fail<OptionError>("{} was trained without the words of {}, which is gone; give --stop-words",
                      init.name(), excerpt(file.string()));
  }
  return before.stop_words;
}

void suggest_stop_list(const Corpus& corpus, const Monitor& monitor) {
  if (const std::string_view language = language_left_in(corpus.vocabulary); !language.empty())
    warn(monitor, "the text's commonest words will crowd the topics; give --stop-words {}",
         language);
}

class TopicsKind final : public Kind {
 public:
  TopicsKind()
      : Kind({.name = "topics",
              .defaults = TopicOptions(),
              .input = InputType::kTextsOrCounts,
              .summary = "Find LDA topics in text",
              .example = "firth train topics news.txt -o news.firth --topics 50",
              .input_help = "Text with a document on each line, a table, or counts",
              .title = "Topic model",
              .key_noun = "words"}) {}

  OptionList flags(ModelOptions& any) const override {
    auto& options = std::get<TopicOptions>(any);
    const OptionList own = {
        option("topics", options.topics, {1, kMaxTopics},
               "How many topics to find (required unless --init is given)"),
        option("sweeps", options.sweeps, {1, kMaxSweeps}, "Passes of Gibbs sampling over the text"),
        option(
            "alpha", options.alpha, {kLeastPrior, kMostPrior},
            "Prior weight of each topic in a document, at the start (default: 5 / topics, at most "
            "0.5)"),
        option("beta", options.beta, {kLeastPrior, kMostPrior},
               "Prior weight of each word in a topic, at the start (default: 0.01)"),
        option("fixed-priors", options.fixed_priors,
               "Keep alpha and beta as given, instead of learning them"),
        option("max-doc-share", options.max_doc_share, {0, 1},
               "Drop words found in more than this share of the documents (default: 0.5 with the "
               "words tokenizer and 100 documents or more, else 1)"),
        option("staleness", options.staleness, {1, 1'000},
               "On a cluster, exchange counts only every so many sweeps (default: several times a "
               "sweep)"),
        option(
            "hold-out", options.hold_out,
            "Train without half the words of a tenth of the documents, and report the perplexity "
            "on them"),
        option("until-level", options.until_level,
               "Stop before --sweeps once the likelihood has levelled off"),
        option("seed-words", options.seed_words, "FILE",
               "Tie the first topics to lists of words: a name and its words on each line"),
        option("seed-weight", options.seed_weight, {1e-6, 1e3},
               "A seed word's prior weight in its topic, as a multiple of its count (default: 1)"),
        covariates_option(options.covariates),
        names_option(options.names),
    };
    return own + text_options(options) + start_options(options);
  }

  void resolve_defaults(ModelOptions& any, const ModelFile* init) const override {
    auto& options = std::get<TopicOptions>(any);
    if (init != nullptr) {
      inherit_option(advice("--topics"), options.topics, TopicTables(*init).topics(), *init);
      const auto before = std::get<TopicOptions>(stored_options(*init));
      options.fixed_priors = options.fixed_priors || before.fixed_priors;
      if (options.stop_words.empty()) options.stop_words = inherited_stop_words(before, *init);
      if (!options.max_doc_share) options.max_doc_share = before.max_doc_share;
      if (!options.clean) options.clean = before.clean.value_or(Cleaning::kNo);
      if (!options.min_length) options.min_length = before.min_length;
      if (options.token_pattern.empty()) options.token_pattern = before.token_pattern;
    }
    if (!options.topics) fail<OptionError>("--topics is required: how many topics to find");
    if (options.init.empty()) {
      options.alpha =
          options.alpha.value_or(std::min(0.5, 5.0 / static_cast<double>(*options.topics)));
      options.beta = options.beta.value_or(0.01);
    }
    if (options.stop_words.empty())
      options.stop_words = options.tokenizer == Tokenizer::kWords ? "english" : "none";
    if (options.seed_weight && options.seed_words.empty())
      fail<OptionError>("--seed-weight needs --seed-words");
    if (!options.seed_words.empty()) options.seed_weight = options.seed_weight.value_or(1);
    if (!covariate_columns(options.covariates).empty() && holds_bags(options.input_format))
      fail<OptionError>("--covariates needs a table of texts; counted documents have no columns");
  }

  void check_run(const ModelOptions& any, const RunOptions& run,
                 const Resources& resources) const override {
    const auto& options = std::get<TopicOptions>(any);
    check_distinct(run.output, options.init);  // The new model lacks the old documents' rows.
    for (const Path& written : {run.output, run.checkpoint}) {
      for (const Path& list : {options.seed_words, options.names}) check_distinct(written, list);
    }
    if (!options.covariates.empty() && run.device == Device::kCuda)
      fail<OptionError>("--covariates needs --device cpu");
    if (resources.placement != Placement::kAuto && resources.placement != Placement::kStatic)
      fail<OptionError>("--placement is for vectors; the counts of topics have none");
  }

  Corpus read(ModelOptions& any, const ReadRequest& request) const override {
    auto& options = std::get<TopicOptions>(any);
    const bool is_raw = options.tokenizer == Tokenizer::kWords && options.vocab.empty();
    if (!options.clean && is_raw) options.clean = Cleaning::kAuto;
    if (options.max_doc_share) {
      request.filter.limit_record_share(*options.max_doc_share, 0);
    } else if (is_raw) {
      request.filter.limit_record_share(0.5, 100);  // Among few documents, any word is in many.
    }
    GuideReader guides(options, request);
    RecordIds ids;
    Corpus corpus = read_corpus(request.inputs, options, request.filter, Split::kBetweenRecords,
                                request.context, &ids, nullptr, &guides.columns());
    if (options.stop_words == "english") suggest_stop_list(corpus, request.context.monitor);
    // Counted documents have no phrases, but later texts must still be joined as the old ones were.
    if (request.init != nullptr && corpus.phrases.empty())
      corpus.phrases = request.init->phrase_text();
    guides.add_to(corpus);
    if (options.hold_out) {
      hold_out_tokens(corpus, options.vocab.empty() || holds_bags(options.input_format),
                      request.context);
    }
    if (request.context.group.rank() > 0 || ids.end() == 0) return corpus;
    if (const std::vector<Id> repeats = name_documents(corpus, ids); !repeats.empty()) {
      warn(request.context.monitor, "{} an id, such as {}; each is a document of its own",
           plural(repeats.size(), "row repeats", "rows repeat"),
           excerpt(corpus.documents.keys[repeats[0]]));
    }
    return corpus;
  }

  std::optional<Split> text_split() const override { return Split::kBetweenRecords; }

  std::unique_ptr<Trainer> make_trainer(const ModelOptions& any,
                                        const TrainerRequest& request) const override {
    const auto& options = std::get<TopicOptions>(any);
    const TopicHyperparameters hyper = {.topics = static_cast<std::size_t>(options.topics.value()),
                                        .sweeps = static_cast<std::uint64_t>(options.sweeps),
                                        .alpha = options.alpha,
                                        .beta = options.beta,
                                        .fit_priors = !options.fixed_priors,
                                        .staleness = options.staleness,
                                        .seed = static_cast<std::uint64_t>(options.seed),
                                        .deterministic = options.deterministic,
                                        .until_level = options.until_level,
                                        .has_init = !options.init.empty()};
    request.reserve_memory(footprint_of(hyper, request.corpus, request.resources));
    if (request.checkpoint != nullptr)
      return std::make_unique<TopicTrainer>(request.corpus, hyper, *request.checkpoint,
                                            request.resources);
    return std::make_unique<TopicTrainer>(request.corpus, hyper, request.resources, request.init,
                                          request.monitor);
  }

  std::map<std::string, double> score_held_out(const ModelFile& model, const Corpus& corpus,
                                               std::size_t /*threads*/) const override {
    return score_tokens(model, corpus);
  }

  std::unique_ptr<Inferrer> make_inferrer(const ModelFile& model,
                                          const InferOptions& options) const override {
    return std::make_unique<TopicInferrer>(model, options);
  }

  void export_model(const ModelFile& model, const Path& path, std::string_view format,
                    const ExportOptions& options, const Monitor& monitor) const override {
    export_topics(model, path, format, options, monitor);
  }
};

}  // namespace

const Kind& kind_for(const TopicOptions& /*options*/) {
  static const TopicsKind kKind;
  return kKind;
}

}  // namespace firth
