#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iterator>
#include <sstream>

#include "commands.h"
#include "job.h"
#include "present/arrays.h"
#include "present/flags.h"
#include "present/json.h"
#include "present/process.h"
#include "present/text.h"

namespace firth::cli {
namespace {

bool is_all_zeros(const std::vector<float>& vector) {
  return std::ranges::all_of(vector, [](float value) { return value == 0; });
}

struct Similar {
  std::string path;
  std::vector<std::string> keys;
  std::vector<std::string> minus;
  bool sum = false;
  std::string text;
  std::int64_t seed = 1;
  SearchOptions search;
  bool quiet = false;
  bool json = false;

  // Words may share a line, but ids may hold spaces.
  void read_keys(const Model& model) {
    if (keys != std::vector<std::string>{"-"}) return;
    keys.clear();
    for_each_line_of_standard_input([&](std::string_view line) {
      std::istringstream words{std::string(line)};
      if (model.find(line)) {
        keys.emplace_back(line);
      } else {
        std::copy(std::istream_iterator<std::string>(words), {}, std::back_inserter(keys));
      }
    });
  }

  void print(const VectorModel& model, const std::vector<Query>& queries,
             const std::vector<std::vector<Neighbour>>& answers) const {
    const auto name_of = [&](const std::string& key) {
      const auto id = model.find(key);
      return id ? model.name(*id) : "";
    };
    const auto with_name = [&](const std::string& key) {
      return printable(name_of(key).empty() ? key : fmt::format("{}  {}", key, name_of(key)));
    };
    Json results = Json::array();
    for (std::size_t q = 0; q < queries.size(); ++q) {
      const Query& query = queries[q];
      if (json) {
        Json neighbours = Json::array();
        for (const Neighbour& each : answers[q]) {
          neighbours.push_back({{"key", each.key}, {"score", each.score}});
          if (!name_of(each.key).empty()) neighbours.back()["name"] = name_of(each.key);
        }
        results.push_back(
            {{"plus", query.plus}, {"minus", query.minus}, {"neighbours", neighbours}});
        if (!query.vector.empty()) results.back()["text"] = text;
        continue;
      }
      std::string title = fmt::to_string(fmt::join(query.plus, " + "));
      if (!query.vector.empty()) title += (title.empty() ? "" : " + ") + excerpt(text);
      for (const std::string& key : query.minus) title += " - " + key;
      fmt::print("{}{}\n", q > 0 ? "\n" : "", with_name(title));
      for (const Neighbour& each : answers[q])
        fmt::print("  {:6.3f}  {}\n", each.score, with_name(each.key));
    }
    if (json) print_json(stdout, results);
  }

  std::vector<float> vector_of_text(const VectorModel& model) const {
    if (text.empty()) return {};
    std::vector<float> vector = model.infer(text, seed);
    if (is_all_zeros(vector))
      fail<KeyError>("{} has no word that the model knows, or only the most common", excerpt(text));
    return vector;
  }

  void run() {
    if (keys.empty() && text.empty()) fail<OptionError>("give a KEY, or --text");
    const VectorModel model(verified_model(path));
    read_keys(model);
    std::vector<std::string> unknown;
    const auto is_known = [&](const std::string& key) {
      const auto id = model.find(key);
      if (id && !model.is_trained(*id) && !model.has_subwords())
        print_warning(excerpt(key) + " is untrained: its vector is random");
      if (id || (model.has_subwords() && !is_all_zeros(model.vector(key)))) return true;
      unknown.push_back(key);
      return false;
    };
    // One unknown key does not cost a batch its other answers.
    const bool together = sum || !minus.empty() || !text.empty();
    std::vector<Query> queries;
    for (const std::string& key : keys) {
      if (is_known(key) && !together) queries.push_back({.plus = {key}});
    }
    for (const std::string& key : minus) is_known(key);
    if (together && unknown.empty()) queries.push_back({keys, minus, vector_of_text(model)});
    if (!queries.empty() || unknown.empty()) {
      const auto answers = model.similar(queries, search, Console(quiet).monitor());
      print(model, queries, answers);
    }
    flush_results();
    if (unknown.empty()) return;
    const std::string remedy = missing_key_advice(model, unknown.back());
    for (std::string& key : unknown) key = excerpt(key);
    fail<KeyError>("{} has no key {}{}", path, fmt::join(unknown, ", "), remedy);
  }
};

void add_similar(Command program) {
  Command command =
      program.add("similar", "Find the nearest words, documents, nodes or items, by cosine",
                  "firth similar words.firth king woman --minus man");
  const auto args = std::make_shared<Similar>();
  command.argument("MODEL", args->path, "A model of vectors");
  command.arguments("KEY", args->keys,
                    "Each is a query of its own; - reads keys from standard input", false);
  command.repeated("minus", args->minus, "KEY", "Subtract this key from the sum of the others");
  command.options(
      OptionList{option("sum", args->sum, "Make one query of the keys' sum"),
                 option("text", args->text, "TEXT",
                        "For words and docs: add this new text's vector to the query"),
                 option("seed", args->seed, {0}, "For docs: seed of the text's inference")} +
      options_of(args->search) + OptionList{quiet_option(args->quiet), json_option(args->json)});
  command.action([=] { args->run(); });
}

void add_infer(Command program) {
  Command command =
      program.add("infer", "Compute vectors or topic proportions for new texts, items or nodes",
                  "firth infer news.firth today.txt -o today.csv");
  const auto job = std::make_shared<Job>();
  const auto path = std::make_shared<std::string>();
  const auto options = std::make_shared<InferOptions>();
  command.argument("MODEL", *path,
                   "A model of words, docs, topics, items or a graph, or a classifier");
  job->declare_inputs(command,
                      "Text with a document on each line, or a table; for items, their attributes");
  command.options(
      OptionList{option("output", job->run.output, "FILE", "Where to write the CSV table")} +
      options_of(*options) + job->reporting_options());
  command.require("output");
  command.action([=] {
    const Model model = verified_model(*path);
    job->perform([&](const Monitor& monitor) {
      return model.infer_to(job->paths(), job->run.output, *options, monitor);
    });
  });
}

void add_tokenize(Command program) {
  Command command =
      program.add("tokenize", "Show text as a model reads it, with its phrases joined",
                  "firth tokenize words.firth news.txt");
  const auto job = std::make_shared<Job>();
  const auto path = std::make_shared<std::string>();
  const auto options = std::make_shared<InferOptions>();
  job->run.output = "-";
  command.argument("MODEL", *path, "A model of words, docs or topics");
  job->declare_inputs(command);
  command.options(OptionList{option("output", job->run.output, "FILE",
                                    "Where to write a line for each record")} +
                  without_option(input_options(*options), "id-column") +
                  OptionList{threads_option(options->threads)} + job->reporting_options());
  command.action([=] {
    const Model model{Path(*path)};
    job->perform_for_result([&](const Monitor& monitor) {
      return model.tokenize_to(job->paths(), job->run.output, *options, monitor);
    });
  });
}

}  // namespace

void add_query_commands(Command program) {
  add_similar(program);
  add_recommend_command(program);
  add_predict_command(program);
  add_infer(program);
  add_tokenize(program);
  add_align_command(program);
}

}  // namespace firth::cli
