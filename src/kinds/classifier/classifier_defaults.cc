#include "kinds/classifier/classifier_defaults.h"

#include <cmath>

#include "json/json.h"
#include "kinds/vector_kind.h"
#include "model/vector_tables.h"

namespace firth {
namespace {

constexpr std::int64_t kDefaultClassifierWords = 1'000'000;
constexpr std::size_t kMostFlatLabels = 5000;
constexpr std::int64_t kFactorisedDim = 128;
constexpr double kMostLinearBytes = 1e9;

void inherit_switch(std::string_view flag, bool& value, bool old, const ModelFile& init) {
  if (value && !old)
    fail<OptionError>("{1} was trained without {0}; leave {0} out", flag, init.name());
  value = old;
}

void inherit_from_classifier(ClassifierOptions& options, const ModelFile& init) {
  const ClassifierSettings old = ClassifierSettings::of(init);
  if (old.imported)
    fail<OptionError>("--init {} was trained by fastText, and Firth can only predict with it",
                      init.name());
  inherit_option(advice("--loss"), options.loss, old.one_vs_all ? Loss::kOneVsAll : Loss::kSoftmax,
                 init);
  inherit_option(advice("--dim"), options.dim, old.dim, init);
  inherit_option(advice("--word-ngrams"), options.word_ngrams, old.word_ngrams, init);
  inherit_option(advice("--max-n"), options.max_n, old.hasher.max_n, init);
  if (old.hasher.max_n > 0)
    inherit_option(advice("--min-n"), options.min_n, old.hasher.min_n, init);
  inherit_option(advice("--buckets"), options.buckets, old.hasher.buckets, init);
  InputOptions trained;
  options_from_json(init.section("options"), label_options(trained));
  if (options.label_separator.empty()) options.label_separator = trained.label_separator;
  inherit_switch(advice("--hierarchical"), options.hierarchical, old.tree, init);
  inherit_switch(advice("--fasttext"), options.fasttext, old.mean, init);
}

// Character n-grams help where a text has few words to go by, and each has a column for each label.
void suit_features(ClassifierOptions& options, const Corpus& corpus) {
  const bool short_texts = corpus.tokens() <= 64 * corpus.records;
  const bool subwords = options.subwords || options.min_n ||
                        (short_texts && corpus.labels.size() <= 256 && options.buckets != 0);
  options.max_n =
      options.max_n.value_or(subwords ? std::max<std::int64_t>(5, options.min_n.value_or(0)) : 0);
  options.subwords = options.max_n > 0;
  if (options.subwords)
    options.min_n = options.min_n.value_or(std::min<std::int64_t>(3, *options.max_n));
  options.word_ngrams = options.word_ngrams.value_or(options.buckets == 0 ? 1 : 2);

  // Few n-grams should share a bucket. But fastText's files have a row for each, in use or not.
  const std::uint64_t ngrams = corpus.tokens() * (*options.word_ngrams - 1) +
                               (options.subwords ? 10 * corpus.vocabulary.size() : 0);
  const std::uint64_t buckets =
      std::clamp<std::uint64_t>(8 * ngrams, 100'000, options.fasttext ? 2'000'000 : 10'000'000);
  options.buckets = options.buckets.value_or(ngrams == 0 ? 0 : buckets);
}

// A column for each label is exact, and needs no tuning. It is given up only to save memory.
std::int64_t default_classifier_dim(const ClassifierOptions& options, const Corpus& corpus) {
  const auto labels = static_cast<std::int64_t>(corpus.labels.size());
  if (options.hierarchical) return kFactorisedDim;
  if (labels <= kFactorisedDim) return 0;
  // About one n-gram in eight is the first of a kind that recurs.
  const std::uint64_t ngrams = corpus.tokens() * (*options.word_ngrams - 1) / 8 +
                               (options.subwords ? 4 * corpus.vocabulary.size() : 0);
  const std::uint64_t rows =
      corpus.vocabulary.size() + std::min<std::uint64_t>(ngrams, *options.buckets);
  const bool fits = static_cast<double>(rows * labels * sizeof(float)) <= kMostLinearBytes;
  return fits && !options.fasttext ? 0 : kFactorisedDim;
}

// Five for most corpora, more for a small one, and fewer for a huge one.
std::int64_t default_classifier_epochs(std::uint64_t texts) {
  const auto count = static_cast<double>(texts);
  return std::clamp<std::int64_t>(std::lround(5 * std::sqrt(std::clamp(count, 1e4, 1e6) / count)),
                                  2, 25);
}

}  // namespace

void resolve_classifier_options(ClassifierOptions& options, const ModelFile* init) {
  if (init != nullptr && init->has_labels()) {
    inherit_from_classifier(options, *init);
  } else if (init != nullptr) {
    check_init(init);
    if (!init->stemmer().empty())
      fail<OptionError>("--init {} has the vectors of stems, and a classifier does not stem",
                        init->name());
    inherit_option(advice("--dim"), options.dim, vector_table(*init).width(), *init);
  }
  options.phrases = false;  // Those of --init are words like any other.
  options.max_vocab =
      options.max_vocab.value_or(kDefaultClassifierWords + (init == nullptr ? 0 : init->size()));
  if (options.fasttext && options.tokenizer != Tokenizer::kWhitespace)
    fail<OptionError>(
        "--fasttext needs --tokenizer whitespace, which is the only one that fastText has");
  if (options.hierarchical && options.loss == Loss::kOneVsAll)
    fail<OptionError>("--hierarchical is a softmax, and cannot have --loss one-vs-all");
  if (options.hierarchical && options.dim == 0)
    fail<OptionError>("--hierarchical needs a --dim above 0");
  if (options.max_n == 0 && (options.subwords || options.min_n))
    fail<OptionError>("--max-n 0 turns off what --subwords and --min-n ask for");
  if (options.max_n && options.min_n > options.max_n)
    fail<OptionError>("--min-n {} is more than --max-n {}", *options.min_n, *options.max_n);
  if (options.buckets == 0 &&
      (options.subwords || options.min_n || options.max_n > 0 || options.word_ngrams > 1))
    fail<OptionError>("n-grams need --buckets above 0");
}

void suit_options_to_texts(ClassifierOptions& options, const LabelledCorpus& texts) {
  const Corpus& corpus = texts.corpus;
  const auto labels = static_cast<double>(corpus.labels.size());
  if (labels > kMostFlatLabels && !options.loss && options.dim != 0) options.hierarchical = true;
  options.loss = options.loss.value_or(
      texts.has_several_labels && !options.hierarchical ? Loss::kOneVsAll : Loss::kSoftmax);
  suit_features(options, corpus);
  options.dim = options.dim.value_or(default_classifier_dim(options, corpus));
  options.epochs = options.epochs.value_or(default_classifier_epochs(corpus.records));
  // With few labels a text's error is concentrated, and the same rate moves the scores further.
  options.rate = options.rate.value_or(
      options.loss == Loss::kOneVsAll ? 2 : std::clamp(std::log(labels) / 2, 1.0, 2.0));
}

ClassifierSettings settings_of_options(const ClassifierOptions& options, std::size_t labels,
                                       const ModelFile* init) {
  const auto dim = static_cast<std::size_t>(options.dim.value());
  ClassifierSettings settings = {
      .dim = dim,
      // Word vectors add to what each word says for itself, and need not replace it.
      .linear = dim == 0 || (init != nullptr && !options.hierarchical && labels <= kFactorisedDim),
      .one_vs_all = options.loss == Loss::kOneVsAll,
      .tree = options.hierarchical,
      .word_ngrams = static_cast<std::size_t>(options.word_ngrams.value()),
      .hasher = {static_cast<std::size_t>(options.min_n.value_or(0)),
                 static_cast<std::size_t>(options.max_n.value()),
                 static_cast<std::uint32_t>(options.buckets.value()), false},
      .mean = options.fasttext};
  if (init != nullptr && init->has_labels()) {
    const ClassifierSettings old = ClassifierSettings::of(*init);
    settings.linear = old.linear;
    settings.calibration = old.calibration;
  }
  return settings;
}

}  // namespace firth
