// A text classifier, in the manner of fastText's (Joulin et al., 2017). Its keys are its words.

#include "classify/classifier_trainer.h"
#include "classify/fasttext_files.h"
#include "classify/predictions.h"
#include "classify/scoring.h"
#include "kinds/classifier/classifier_defaults.h"
#include "kinds/classifier/classifier_inferrer.h"
#include "kinds/list.h"
#include "kinds/text_options.h"

namespace firth {
namespace {

// It has no use for the other filters, since it weights words by how much they tell.
OptionList classifier_text_options(TextOptions& options) {
  const std::array<std::string_view, 9> kept = {"input-format", "encoding",  "text-column",
                                                "separator",    "header",    "quoting",
                                                "tokenizer",    "min-count", "max-vocab"};
  OptionList list = text_options(options);
  std::erase_if(list, [&](const Option& each) { return std::ranges::count(kept, each.name) == 0; });
  std::ranges::find(list, "min-count", &Option::name)->help =
      "Drop words that occur fewer times than this";
  std::ranges::find(list, "max-vocab", &Option::name)->help =
      "Keep only this many of the most frequent words (default: 1000000)";
  return label_options(options) + list;
}

class ClassifierKind final : public Kind {
 public:
  ClassifierKind()
      : Kind({.name = "classifier",
              .defaults = ClassifierOptions(),
              .input = InputType::kLabelledTexts,
              .summary = "Learn a text classifier from labelled texts",
              .example = "firth train classifier tickets.csv -o tickets.firth --label-column team",
              .input_help = "Lines with __label__ tokens, a table with a column of labels, or a "
                            "folder for each label",
              .title = "Text classifier",
              .key_noun = "words"}) {}

  OptionList flags(ModelOptions& any) const override {
    auto& options = std::get<ClassifierOptions>(any);
    const OptionList own = {
        choice("loss", options.loss, {"softmax", "one-vs-all"},
               "softmax gives a text one label; one-vs-all judges each label by itself (default: "
               "one-vs-all if texts have several labels)"),
        option(
            "hierarchical", options.hierarchical,
            "Find a label by a tree of similar labels, which is faster and less precise; it is the "
            "default above 5000 labels"),
        option("word-ngrams", options.word_ngrams, {1, kLongestWordNgram},
               "Words in the longest word n-gram (default: 2)"),
        option(
            "subwords", options.subwords,
            "Also use character n-grams; it is the default for short texts with up to 256 labels"),
        option("min-n", options.min_n, {1, kLongestNgram},
               "Characters in the shortest n-gram (default: 3)"),
        option("max-n", options.max_n, {0, kLongestNgram},
               "Characters in the longest n-gram, or 0 for none (default: 5)"),
        option("buckets", options.buckets, {0, kMostClassifierBuckets},
               "Buckets that the n-grams are hashed into; only those of two texts or more take "
               "memory (default: by the size of the input, up to 10000000)"),
        option("dim", options.dim, {0, kMaxDim},
               "Dimensions of the word embeddings, or 0 for a linear model (default: 0 if that "
               "fits in 1 GB, or else 128)"),
        option(
            "epochs", options.epochs, {1, 1'000'000},
            "Passes over the texts (default: 5; more under 10000 texts, and fewer over a million)"),
        option("rate", options.rate, {1e-6, 100},
               "The learning rate at the start (default: 1 to 2, by the number of labels)"),
        option("fasttext", options.fasttext,
               "Train a model that can be exported to fastText: it splits at white space, and "
               "averages a text's rows"),
        option("hold-out", options.hold_out,
               "Leave out a tenth of the texts, up to 20000, and score the model on them")};
    return own + classifier_text_options(options) + start_options(options);
  }

  void prepare_options(ModelOptions& any) const override {
    auto& options = std::get<ClassifierOptions>(any);
    TextOptions unset;
    const OptionList usual = text_options(unset);
    const OptionList given = text_options(options);
    const OptionList taken = classifier_text_options(options);
    for (std::size_t i = 0; i < given.size(); ++i) {
      if (given[i].get() != usual[i].get() &&
          std::ranges::count(taken, given[i].name, &Option::name) == 0)
        fail<OptionError>("a classifier does not take --{}", given[i].name);
    }
    if (options.fasttext && !options.tokenizer) options.tokenizer = Tokenizer::kWhitespace;
  }

  void resolve_defaults(ModelOptions& any, const ModelFile* init) const override {
    resolve_classifier_options(std::get<ClassifierOptions>(any), init);
  }

  void check_run(const ModelOptions& /*options*/, const RunOptions& run,
                 const Resources& resources) const override {
    if (run.device == Device::kCuda)
      fail<OptionError>("--device cuda cannot train a classifier; use --device cpu");
    if (resources.placement == Placement::kColumns)
      fail<OptionError>("a classifier cannot use --placement columns");
  }

  Corpus read(ModelOptions& any, const ReadRequest& request) const override {
    auto& options = std::get<ClassifierOptions>(any);
    const bool inherits = request.init != nullptr && request.init->has_labels();
    LabelledCorpus texts = read_labelled_corpus(
        request.inputs, options, request.filter,
        inherits ? StoredKeys(*request.init, kLabelsPrefix).vocabulary() : Vocabulary(),
        request.context);
    suit_options_to_texts(options, texts);
    return std::move(texts.corpus);
  }

  std::optional<Split> text_split() const override { return Split::kBetweenRecords; }

  std::unique_ptr<Trainer> make_trainer(const ModelOptions& any,
                                        const TrainerRequest& request) const override {
    const auto& options = std::get<ClassifierOptions>(any);
    // The store may ask for a row's first value at any time, so the trainer keeps the model open.
    const auto init = request.init == nullptr ? nullptr : open_model(options.init);
    if (init && init->has_labels() && !request.corpus.held_out.empty())
      warn(request.monitor,
           "the held-out scores are too high if the --init model has seen those texts");
    return make_classifier_trainer(
        {request.corpus, options,
         settings_of_options(options, request.corpus.labels.size(), request.init),
         request.resources, request.monitor, request.reserve_memory, init, request.checkpoint});
  }

  std::map<std::string, double> score_held_out(const ModelFile& model, const Corpus& corpus,
                                               std::size_t threads) const override {
    std::vector<std::string> labels;
    std::vector<std::string> texts;
    std::vector<Id> ids = corpus.held_out;
    std::erase(ids, kDropped);  // A checkpoint may have it.
    for_each_labelled_text(corpus, ids, [&](std::span<const Id> own, std::span<const Id> words) {
      labels.emplace_back();
      texts.emplace_back();
      for (const Id label : own) (labels.back() += corpus.labels.keys[label]) += '\n';
      for (const Id word : words) (texts.back() += corpus.vocabulary.keys[word]) += ' ';
    });
    const Predictor predictor(model);
    const LabelLists best = predictor.predict(
        std::vector<std::string_view>(texts.begin(), texts.end()), {.threads = threads});
    LabelTally tally(predictor.tables.labels, {});
    for (std::size_t i = 0; i < texts.size(); ++i) tally.add(labels[i], {best[i], best[i], {}});
    const ClassifierScores scores = tally.scores();
    return {{"texts", scores.texts},
            {"precision_at_1", scores.precision_at_1},
            {"commonest_precision_at_1", scores.commonest_precision_at_1},
            {"calibration_error", scores.calibration_error}};
  }

  std::unique_ptr<Inferrer> make_inferrer(const ModelFile& model,
                                          const InferOptions& options) const override {
    return std::make_unique<ClassifierInferrer>(std::make_shared<const ClassifierTables>(model),
                                                options);
  }

  Account predict(const ModelFile& model, const std::vector<Path>& inputs, const Path& output,
                  const PredictOptions& given, const Monitor& monitor) const override {
    PredictOptions options = given;
    resolve_input_format(inputs, options, false);
    const Predictor predictor(model);
    Output file(output, Compression::kByName);
    Account account = options.keep.empty()
                          ? write_label_table(predictor, inputs, options, file, monitor)
                          : write_kept_records(predictor, inputs, options, file, monitor);
    file.commit();
    return account;
  }

  void export_model(const ModelFile& model, const Path& path, std::string_view format,
                    const ExportOptions& options, const Monitor& /*monitor*/) const override {
    if (format != "fasttext")
      fail<OptionError>("--format for a classifier must be fasttext, not {}", excerpt(format));
    refuse_search_options(options);
    if (!options.keys.empty() || options.table != ExportOptions().table)
      fail<OptionError>("--format fasttext holds the whole model; leave --keys and --table out");
    export_fasttext_classifier(ClassifierTables(model), path);
  }
};

}  // namespace

const Kind& kind_for(const ClassifierOptions& /*options*/) {
  static const ClassifierKind kKind;
  return kKind;
}

}  // namespace firth
