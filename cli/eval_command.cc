#include <algorithm>

#include "commands.h"
#include "console.h"
#include "firth/model.h"
#include "present/arrays.h"
#include "present/flags.h"
#include "present/json.h"
#include "present/labels.h"
#include "present/text.h"
#include "print.h"

namespace firth::cli {
namespace {

std::string score_text(std::optional<double> value) {
  return value ? fmt::format("{:.4f}", *value) : "none";
}

std::string coverage_text(std::uint64_t covered, std::uint64_t all) {
  return fmt::format(
      "covers {} of {} ({:.1f}%)", with_commas(covered), with_commas(all),
      100.0 * static_cast<double>(covered) / std::max(1.0, static_cast<double>(all)));
}

struct Eval {
  std::string path;
  std::vector<std::string> analogies;
  std::vector<std::string> pairs;
  std::vector<std::string> labels;
  std::vector<std::string> texts;
  std::vector<std::string> events;
  RecommendOptions lists;
  std::int64_t max_vocab = 30'000;
  InferOptions reading;
  PredictOptions choice;
  bool quiet = false;
  bool json = false;

  std::string text;
  Json results = Json::object();

  void add_analogies(const VectorModel& model, const std::string& file) {
    const AnalogyScores scores =
        model.score_analogies(file, max_vocab, reading.threads, Console(quiet).monitor());
    const std::size_t among = std::min<std::size_t>(max_vocab, model.size());
    text += fmt::format("{}: accuracy {} among the first {}, {}\n", file,
                        score_text(scores.total.accuracy), plural(among, "key"),
                        coverage_text(scores.total.covered, scores.total.questions));
    results["analogies"].emplace_back(Json{{"file", file}, {"among", among}}).update(scores);
    for (const AnalogyScore& section : scores.sections) {
      if (section.section.empty()) continue;
      text += fmt::format("  {:<30}{:>7}  {}\n", printable(section.section),
                          score_text(section.accuracy),
                          coverage_text(section.covered, section.questions));
    }
  }

  void add_pairs(const VectorModel& model, const std::string& file) {
    const PairScore score = model.score_pairs(file, Console(quiet).monitor());
    text += fmt::format("{}: Spearman {}, Pearson {}, {}\n", file, score_text(score.spearman),
                        score_text(score.pearson), coverage_text(score.covered, score.pairs));
    results["pairs"].emplace_back(Json{{"file", file}}).update(score);
  }

  void add_labels(const VectorModel& model, const std::string& file) {
    const LabelScore score = model.score_labels(file, reading.threads, Console(quiet).monitor());
    text += fmt::format("{}: Micro-F1 {}, Macro-F1 {} for {}, {}\n", file,
                        score_text(score.micro_f1), score_text(score.macro_f1),
                        plural(score.labels, "label"), coverage_text(score.covered, score.keys));
    if (score.commonest_micro_f1)
      text += fmt::format("  the commonest labels alone get Micro-F1 {:.4f}\n",
                          *score.commonest_micro_f1);
    results["labels"].emplace_back(Json{{"file", file}}).update(score);
  }

  void add_events(const VectorModel& model) {
    lists.top = choice.top.value_or(lists.top);
    lists.threads = reading.threads;
    lists.encoding = reading.encoding;
    lists.separator = reading.separator;
    lists.header = reading.header;
    lists.quoting = reading.quoting;
    const auto scores =
        model.score_events({events.begin(), events.end()}, lists, Console(quiet).monitor());
    results["events"] = scores;
    text += list_scores_text(scores, lists.top, "");
  }

  void add_topics(const TopicModel& model) {
    const TopicScores scores =
        model.score({texts.begin(), texts.end()}, reading, Console(quiet).monitor());
    const std::vector<TopicSummary> summaries = model.summarize(5);
    const std::vector<std::string> names = model.names();
    text += "topic    NPMI   UMass  excl.\n";
    for (std::size_t k = 0; k < summaries.size(); ++k) {
      const Coherence& score = scores.topics[k];
      text += fmt::format(
          "{:<5}{:8.3f}{:8.3f}{:7.3f}  {}{}\n", k, score.npmi, score.umass, score.exclusivity,
          (names[k].empty() ? "" : printable(names[k]) + ": ") + words_text(summaries[k].frequent),
          score.missing_words > 0
              ? fmt::format("  ({} not in the texts)",
                            plural(score.missing_words, "top word is", "top words are"))
              : "");
    }
    const auto unused = std::ranges::count_if(
        scores.topics, [](const Coherence& score) { return score.words < 2; });
    if (unused > 0 && unused < std::ssize(summaries)) {
      print_warning(
          fmt::format("the means leave out {} with fewer than two words", plural(unused, "topic")));
    }
    results = named_scores_json(model, scores, !texts.empty());
    const Coherence mean = mean_coherence(scores);
    text += fmt::format("mean {:8.3f}{:8.3f}{:7.3f}  of each topic's top ten words, in the {}\n",
                        mean.npmi, mean.umass, mean.exclusivity,
                        results["reference"].get<std::string>());
    if (texts.empty()) {
      text += "for perplexity, give held-out documents with --texts\n";
      return;
    }
    text += fmt::format("perplexity {} by document completion; the vocabulary {} tokens\n",
                        score_text(scores.perplexity),
                        coverage_text(scores.tokens_known, scores.tokens));
  }

  void add_classifier(const Classifier& model) {
    if (texts.empty()) fail<OptionError>("give a classifier labelled texts with --texts");
    static_cast<InputOptions&>(choice) = reading;
    choice.threads = reading.threads;
    const ClassifierScores scores =
        model.score({texts.begin(), texts.end()}, choice, Console(quiet).monitor());
    results = scores;
    text += fmt::format("precision at 1: {:.4f} on {}; the commonest label alone gets {:.4f}\n",
                        scores.precision_at_1, plural(scores.texts, "text"),
                        scores.commonest_precision_at_1);
    text += fmt::format(
        "macro-F1 {:.4f}, calibration error {:.4f}\n\nprecision  recall      F1    given  label\n",
        scores.macro_f1, scores.calibration_error);
    const auto add_row = [&](const PrecisionRecall& counts, std::string_view label) {
      text += fmt::format("{:9.4f}{:8.4f}{:8.4f}{:>9}  {}\n", counts.precision(), counts.recall(),
                          counts.f1(), with_commas(counts.given), printable(label));
    };
    add_row(scores.overall, "(all)");
    constexpr std::size_t kShownLabels = 50;
    for (const auto& label :
         std::span(scores.labels).first(std::min(kShownLabels, scores.labels.size())))
      add_row(label, label.label);
    if (scores.labels.size() > kShownLabels)
      text += fmt::format("--json also gives {}\n",
                          plural(scores.labels.size() - kShownLabels, "more label"));
  }

  void run() {
    const Model model = verified_model(path);
    if (!has_labels(model) && ((choice.top && events.empty()) || choice.threshold))
      fail<OptionError>("--top and --threshold apply only to a classifier, and --top to --events");
    if (events.empty() &&
        (lists.repeats || !lists.among.empty() || lists.approximate || lists.recall))
      fail<OptionError>("--approximate, --recall, --repeats and --among apply only to --events");
    if (has_labels(model)) {
      add_classifier(Classifier(model));
    } else if (!texts.empty() || has_topics(model)) {
      add_topics(TopicModel(model));
    } else if (analogies.empty() && pairs.empty() && labels.empty() && events.empty()) {
      fail<OptionError>("name a test with --analogies, --pairs, --labels or --events");
    }
    for (const std::string& file : analogies) add_analogies(VectorModel(model), file);
    for (const std::string& file : pairs) add_pairs(VectorModel(model), file);
    for (const std::string& file : labels) add_labels(VectorModel(model), file);
    if (!events.empty()) add_events(VectorModel(model));
    if (json) {
      print_json(stdout, results);
    } else {
      fmt::print("{}", text);
    }
  }
};

}  // namespace

void add_eval_command(Command program) {
  Command command =
      program.add("eval", "Score a model",
                  "firth eval words.firth --analogies questions-words.txt --pairs simlex999.tsv");
  const auto args = std::make_shared<Eval>();
  command.argument("MODEL", args->path, "The model to score");
  command.repeated("analogies", args->analogies, "FILE",
                   "Lines of four words: a is to b as c is to d");
  command.repeated("pairs", args->pairs, "FILE",
                   "Lines of two words and a rating of their similarity");
  command.repeated("labels", args->labels, "FILE",
                   "Lines of a key and its labels, to be predicted from its vector");
  command.repeated("texts", args->texts, "FILE",
                   "For a classifier, labelled texts; for topics, held-out documents");
  command.repeated(
      "events", args->events, "FILE",
      "For items: later events, which the lists for the model's users should foretell");
  command.options({option("max-vocab", args->max_vocab, {1},
                          "Only this many of the most frequent words take part in analogies"),
                   threads_option(args->reading.threads), quiet_option(args->quiet),
                   json_option(args->json)});
  command.options(choice_of_labels(args->choice), "For a classifier");
  command.options(input_options(args->reading) + label_options(args->reading), "Reading --texts");
  command.options(list_options(args->lists) + event_column_options(args->lists),
                  "For --events, beside --top and the flags of tables");
  command.action([=] { args->run(); });
}

}  // namespace firth::cli
