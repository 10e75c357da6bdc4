#include "api/report.h"

#include "base/fail.h"
#include "base/progress.h"
#include "base/workers.h"
#include "eval/labels.h"
#include "firth/classifier.h"
#include "json/account_json.h"
#include "json/json.h"
#include "json/result_json.h"
#include "kinds/list.h"
#include "kinds/text_options.h"
#include "model/internals.h"
#include "model/topic_tables.h"
#include "options/option_lists.h"
#include "report/page.h"
#include "report/views.h"

namespace firth {
namespace {

// A report is for sending, so it does not tell in which folders its files lay.
std::string file_name(const Path& path) { return clipped(path.filename().string()); }

Json settings_of(const ModelFile& model) {
  Json settings = model.section("options");
  for (const auto& [name, value] : settings.items()) {
    const bool is_path = name == "init" || name == "attributes" || name == "vocab" ||
                         name == "stop_words" || name == "seed_words" || name == "names";
    if (value.is_string())
      value = is_path ? file_name(value.get<std::string>()) : clipped(value.get<std::string>());
  }
  return settings;
}

// Pairs of an epoch or a sweep and its value, with the last among them.
Json curve_of(const Account& account) {
  constexpr std::size_t kMostPoints = 500;
  const std::vector<double>& values = account.loss.empty() ? account.log_likelihood : account.loss;
  const std::size_t points = std::min(kMostPoints, values.size());
  Json curve = Json::array();
  for (std::size_t point = 0; point < points; ++point) {
    const std::size_t i = point * (values.size() - 1) / std::max<std::size_t>(1, points - 1);
    curve.push_back(
        {i < account.traced_sweeps.size() ? account.traced_sweeps[i] : i + 1, values[i]});
  }
  return curve;
}

Json test_scores(const Model& model, const ReportOptions& options, const Labelled& labelled,
                 const Monitor& monitor) {
  Json tests = Json::object();
  const auto add = [&](const char* name, const Path& file, Json score) {
    score.erase("sections");
    (tests[name] = std::move(score))["file"] = file_name(file);
  };
  if (!options.analogies.empty()) {
    add("analogies", options.analogies,
        VectorModel(model).score_analogies(options.analogies, 30'000, options.threads, monitor));
  }
  if (!options.pairs.empty())
    add("pairs", options.pairs, VectorModel(model).score_pairs(options.pairs, monitor));
  if (!options.labels.empty()) {
    add("labels", options.labels,
        score_labels(file_of(model), labelled, thread_count(options.threads)));
  }
  return tests;
}

Json scored_classifier_view(const Classifier& model, const std::vector<Path>& inputs,
                            const ReportOptions& options, const Monitor& monitor) {
  if (!options.by.empty())
    fail<OptionError>("a classifier's report groups by label; leave --by out");
  PredictOptions reading{options};
  reading.threads = options.threads;
  return classifier_view(
      file_of(model),
      inputs.empty() ? std::nullopt : std::optional(model.score(inputs, reading, monitor)));
}

}  // namespace

std::string report_page(const Model& model, const Path& path, const std::vector<Path>& inputs,
                        ReportOptions options, const Monitor& caller) {
  check(options_of(options));
  const ProgressReporter reporter(caller, Progress::Stage::kWriting);
  const Monitor& monitor = reporter.monitor();
  const ModelFile& file = file_of(model);
  const KindInfo& kind = kind_of(file).info;
  const bool of_topics = has_topics(file);
  if (!inputs.empty() && !of_topics && !file.keys_are_documents() && !file.has_labels())
    fail<OptionError>(
        "only a report of topics, of docs or of a classifier shows the input; leave it out");
  if (inputs.empty() && !options.by.empty())
    fail<OptionError>("--by needs the input that the model was trained on, with that column");
  if (!of_topics && !options.time_column.empty())
    fail<OptionError>("--time-column is for a report of topics");
  check_word_numbers(options, file);
  std::vector<Path> read = files_read(inputs, TextOptions{options});
  read.insert(read.end(), {file.name(), options.analogies, options.pairs, options.labels});
  for (const Path& each : read) check_distinct(path, each);
  std::optional<Output> output;
  if (!path.empty()) output.emplace(path, Compression::kByName);

  const Labelled labelled =
      options.labels.empty() ? Labelled() : read_labels(file, options.labels, monitor);
  Account account = model.account();
  account.loss.clear();
  account.log_likelihood.clear();
  account.traced_sweeps.clear();
  std::error_code nameless;
  Json data = {
      {"name", std::filesystem::exists(file.name(), nameless) ? file_name(file.name()) : ""},
      {"kind", model.kind()},
      {"title", kind.title},
      {"noun", kind.key_noun},
      {"ofTopics", of_topics},
      {"ofLabels", file.has_labels()},
      {"ofDocuments", file.keys_are_documents()},
      {"ofWords", kind.keys == KeyType::kWords},
      {"keys", model.size()},
      {"by", clipped(options.by)},
      {"time", clipped(options.time_column)},
      {"settings", settings_of(file)},
      {"account", account},
      {"curve", curve_of(model.account())},
      {"tests", test_scores(model, options, labelled, monitor)}};
  const RecordReader reader = [&](std::span<const std::size_t> wanted) {
    return read_records(file, inputs, options, wanted, monitor);
  };
  data["view"] = file.has_labels()
                     ? scored_classifier_view(Classifier(model), inputs, options, monitor)
                 : of_topics ? topic_view(file, reader, monitor)
                             : vector_view(file, reader, labelled, thread_count(options.threads));
  std::string page = fill_page(data);
  if (output) {
    output->write(page);
    output->commit();
  }
  return page;
}

void Model::report(const Path& path, const std::vector<Path>& inputs, const ReportOptions& options,
                   const Monitor& monitor) const {
  if (path.empty()) fail<OptionError>("a report needs the path of its file");
  report_page(*this, path, inputs, options, monitor);
}

}  // namespace firth
