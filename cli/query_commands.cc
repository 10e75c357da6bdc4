#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/fail.h"
#include "base/json.h"
#include "base/option_lists.h"
#include "commands.h"
#include "firth/model.h"
#include "io/lines.h"
#include "print.h"

namespace firth::cli {
namespace {

struct Similar {
  std::string path;
  std::vector<std::string> keys;
  std::vector<std::string> minus;
  bool sum = false;
  std::int64_t top = 10;
  std::optional<std::int64_t> threads;
  bool json = false;

  void read_keys() {
    if (keys != std::vector<std::string>{"-"}) return;
    keys.clear();
    Input input("-");
    input.begin_text();
    Lines lines(input);
    while (const auto line = lines.next()) {
      for (const std::string_view key : split_spaces(*line)) keys.emplace_back(key);
    }
  }

  void print(const std::vector<Query>& queries,
             const std::vector<std::vector<Neighbour>>& answers) const {
    Json results = Json::array();
    for (std::size_t q = 0; q < queries.size(); ++q) {
      const Query& query = queries[q];
      if (json) {
        Json neighbours = Json::array();
        for (const Neighbour& each : answers[q])
          neighbours.push_back({{"key", each.key}, {"score", each.score}});
        results.push_back(
            {{"plus", query.plus}, {"minus", query.minus}, {"neighbours", neighbours}});
        continue;
      }
      std::string title = fmt::to_string(fmt::join(query.plus, " + "));
      for (const std::string& key : query.minus) title += " - " + key;
      fmt::print("{}{}\n", q > 0 ? "\n" : "", printable(title));
      for (const Neighbour& each : answers[q])
        fmt::print("  {:6.3f}  {}\n", each.score, printable(each.key));
    }
    if (json) print_json(stdout, results);
  }

  void run() {
    const VectorModel model{Path(path)};
    model.verify();
    read_keys();
    std::vector<std::string> unknown;
    const auto is_known = [&](const std::string& key) {
      const auto id = model.find(key);
      if (!id) unknown.push_back(excerpt(key));
      if (id && !model.is_trained(*id))
        print_warning(excerpt(key) + " is untrained: its vector is random");
      return id.has_value();
    };

    // One unknown key does not cost a batch its other answers.
    const bool together = sum || !minus.empty();
    std::vector<Query> queries;
    for (const std::string& key : keys) {
      if (is_known(key) && !together) queries.push_back({.plus = {key}, .minus = {}});
    }
    for (const std::string& key : minus) is_known(key);
    if (together && unknown.empty()) queries.push_back({keys, minus});
    if (!queries.empty() || unknown.empty()) print(queries, model.similar(queries, top, threads));
    flush_results();
    if (!unknown.empty()) {
      fail<KeyError>("{} has no key {}; a rare word may have fallen to --min-count", path,
                     fmt::join(unknown, ", "));
    }
  }
};

void add_similar(Command program) {
  Command command = program.add("similar", "Find the nearest keys by cosine",
                                "firth similar words.firth king woman --minus man");
  const auto args = std::make_shared<Similar>();
  command.argument("MODEL", args->path, "A model of vectors");
  command.arguments("KEY", args->keys,
                    "Each is a query of its own; - reads keys from standard input");
  command.repeated("minus", args->minus, "KEY", "Subtract this key from the sum of the others");
  command.options({option("sum", args->sum, "Make one query of the keys' sum"),
                   option("top", args->top, {1}, "Neighbours to show"),
                   threads_option(args->threads), json_option(args->json)});
  command.action([=] { args->run(); });
}

}  // namespace

void add_query_commands(Command program) { add_similar(program); }

}  // namespace firth::cli
