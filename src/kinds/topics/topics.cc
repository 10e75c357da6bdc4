// Topics by latent Dirichlet allocation (LDA). The keys are the words.

#include "corpus/document_ids.h"
#include "formats/bag_of_words.h"
#include "kinds/list.h"
#include "kinds/topics/held_out_tokens.h"
#include "kinds/topics/topic_inferrer.h"
#include "model/topic_export.h"
#include "model/vector_tables.h"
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
        option("sweeps", options.sweeps, {1, 1'000'000}, "Passes of Gibbs sampling over the text"),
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
    };
    return own + text_options(options) + start_options(options);
  }

  void resolve_defaults(ModelOptions& any, const ModelFile* init) const override {
    auto& options = std::get<TopicOptions>(any);
    if (init != nullptr) {
      const auto topics = static_cast<std::int64_t>(TopicTables(*init).topics());
      if (options.topics.value_or(topics) != topics) {
        fail<OptionError>("--topics {} differs from the {} of {}; leave --topics out",
                          *options.topics, topics, init->name());
      }
      options.topics = topics;
      const auto before = std::get<TopicOptions>(stored_options(*init));
      options.fixed_priors = options.fixed_priors || before.fixed_priors;
      if (options.stop_words.empty()) options.stop_words = inherited_stop_words(before, *init);
      if (!options.max_doc_share) options.max_doc_share = before.max_doc_share;
    }
    if (!options.topics) fail<OptionError>("--topics is required: how many topics to find");
    if (options.init.empty()) {
      options.alpha =
          options.alpha.value_or(std::min(0.5, 5.0 / static_cast<double>(*options.topics)));
      options.beta = options.beta.value_or(0.01);
    }
    if (options.stop_words.empty())
      options.stop_words = options.tokenizer == Tokenizer::kWords ? "english" : "none";
  }

  void check_run(const ModelOptions& any, const RunOptions& run,
                 const Resources& resources) const override {
    const auto& options = std::get<TopicOptions>(any);
    check_distinct(run.output, options.init);  // The new model lacks the old documents' rows.
    if (options.hold_out && resources.group.size() > 1)
      fail<OptionError>(
          "--hold-out, and several --topics, are for one process; start it without mpirun");
    if (resources.placement != Placement::kAuto && resources.placement != Placement::kStatic)
      fail<OptionError>("--placement is for vectors; the counts of topics have none");
  }

  Corpus read(ModelOptions& any, const ReadRequest& request) const override {
    const auto& options = std::get<TopicOptions>(any);
    if (options.max_doc_share) {
      request.filter.limit_record_share(*options.max_doc_share, 0);
    } else if (options.tokenizer == Tokenizer::kWords && options.vocab.empty()) {
      request.filter.limit_record_share(0.5, 100);  // Among few documents, any word is in many.
    }
    RecordIds ids;
    Corpus corpus = read_corpus(request.inputs, options, request.filter, Split::kBetweenRecords,
                                request.context, &ids);
    // Counted documents have no phrases, but later texts must still be joined as the old ones were.
    if (request.init != nullptr && corpus.phrases.empty())
      corpus.phrases = request.init->phrase_text();
    if (options.hold_out)
      hold_out_tokens(corpus, options.vocab.empty() || holds_bags(options.input_format));
    if (request.context.group.rank() > 0 || ids.end() == 0) return corpus;
    if (const std::vector<Id> repeats = name_documents(corpus, ids); !repeats.empty()) {
      warn(request.context.monitor,
           "{} rows repeat an id, such as {}; each is a document of its own", repeats.size(),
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
                                        .deterministic = options.deterministic};
    request.reserve_memory(footprint_of(hyper, request.corpus, request.resources));
    if (request.checkpoint != nullptr)
      return std::make_unique<TopicTrainer>(request.corpus, hyper, *request.checkpoint,
                                            request.resources);
    return std::make_unique<TopicTrainer>(request.corpus, hyper, request.resources, request.init);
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
                    const ExportOptions& options, const Monitor& /*monitor*/) const override {
    refuse_search_options(options);
    if (!options.keys.empty()) fail<OptionError>("--keys is for models of vectors");
    static const std::map<std::string_view, void (*)(const TopicTables&, Output&)> kWriters = {
        {"assignments", export_assignments},
        {"doc-topics", export_doc_topics},
        {"mallet-state", export_mallet_state},
        {"pyldavis", export_pyldavis},
        {"topic-words", export_topic_words}};
    if (!kWriters.contains(format)) {
      fail<OptionError>(
          "--format for topics must be doc-topics, topic-words, assignments, mallet-state or "
          "pyldavis, not {}",
          excerpt(format));
    }
    if (options.table != kVectorsTensor) fail<OptionError>("--table is for models of vectors");
    Output output(path, Compression::kByName);
    kWriters.at(format)(TopicTables(model), output);
    output.commit();
  }
};

}  // namespace

const Kind& kind_for(const TopicOptions& /*options*/) {
  static const TopicsKind kKind;
  return kKind;
}

}  // namespace firth
