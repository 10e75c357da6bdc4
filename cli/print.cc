#include "print.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>
#include <span>

#include "present/json.h"
#include "present/text.h"

namespace firth::cli {
namespace {

// All of a short series, or the ends of a long one.
std::string series_text(std::span<const double> values) {
  if (values.size() <= 10) return fmt::format("{:.4f}", fmt::join(values, " "));
  return series_text(values.first(3)) + " ... " + series_text(values.last(3));
}

std::string size_text(std::uint64_t bytes) {
  return fmt::format("{:.1f} MB", static_cast<double>(bytes) / 1e6);
}

void print_cluster(std::FILE* stream, const Account& account) {
  const Traffic& traffic = account.traffic;
  print_row(
      stream, "cluster",
      fmt::format("{} ranks{}{}", account.ranks, account.placement.empty() ? "" : ", placement ",
                  printable(account.placement)));
  print_row(stream, "traffic",
            fmt::format("{} sent, {} waiting", size_text(traffic.bytes_sent),
                        duration_text(traffic.seconds_waiting)));
  print_row(
      stream, "rows",
      fmt::format("{:.2f}% of accesses local, {}, {}", 100 * local_share(traffic),
                  plural(traffic.relocations, "relocation"), plural(traffic.replicas, "replica")));
}

void print_input(std::FILE* stream, const Account& account) {
  const auto size = size_text(account.bytes);
  const auto& counts = account.graph.empty() ? account.events : account.graph;
  if (counts.empty()) {
    print_row(stream, "read",
              fmt::format("{} in {}, {}", plural(account.tokens, "token"),
                          plural(account.records, "record"), size));
    return;
  }
  if (account.records > 0)
    print_row(stream, "read", fmt::format("{}, {}", plural(account.records, "row"), size));
  std::string text;
  for (const auto& [name, count] : counts)
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", printable(name), with_commas(count));
  std::ranges::replace(text, '_', ' ');
  print_row(stream, account.graph.empty() ? "events" : "graph", text);
}

void print_held_out(std::FILE* stream, std::map<std::string, double> scores) {
  const auto count_of = [&](const std::string& noun) {
    return plural(static_cast<std::uint64_t>(scores[noun + "s"]), noun);
  };
  if (scores.contains("three_steps_auc")) {
    print_row(stream, "held out",
              fmt::format("{}: AUC {:.4f}; by cosine alone {:.4f}; by paths of three steps {:.4f}",
                          count_of("edge"), scores["auc"], scores["cosine_auc"],
                          scores["three_steps_auc"]));
    return;
  }
  if (scores.contains("precision_at_1")) {
    print_row(
        stream, "held out",
        fmt::format("{}: precision at 1 {:.4f}; by the commonest label {:.4f}", count_of("text"),
                    scores["precision_at_1"], scores["commonest_precision_at_1"]));
    return;
  }
  if (scores.contains("perplexity")) {
    print_row(stream, "held out",
              fmt::format("{} of {}: perplexity {:.1f}", count_of("token"), count_of("document"),
                          scores["perplexity"]));
    return;
  }
  if (scores.contains("users")) {
    fmt::print(stream, "{:<12}{}", "held out", list_scores_text(scores, 10, std::string(12, ' ')));
    return;
  }
  print_row(stream, "held out",
            fmt::format("{}: AUC {:.4f}; by cosine alone {:.4f}; by common neighbours {:.4f}",
                        count_of("edge"), scores["auc"], scores["cosine_auc"],
                        scores["common_neighbours_auc"]));
}

}  // namespace

std::string words_text(const std::vector<TopicWord>& words) {
  std::string text;
  for (const TopicWord& word : words) text += (text.empty() ? "" : " ") + printable(word.key);
  return text;
}

std::string list_scores_text(const std::map<std::string, double>& scores, std::int64_t top,
                             std::string_view indent) {
  if (!scores.contains("hit_rate")) return "no user has a new item to predict\n";
  const auto users = static_cast<std::uint64_t>(scores.at("users"));
  std::string text = fmt::format("{:<26}hit rate  precision  recall    NDCG\n",
                                 fmt::format("{}, top {}", plural(users, "user"), top));
  for (const auto& [prefix, label] : {std::pair<std::string, std::string>("", "this model"),
                                      {"item_to_item_", "item-to-item counts"},
                                      {"popular_", "popularity"},
                                      {"favourites_", "each user's favourites"}}) {
    if (!scores.contains(prefix + "hit_rate")) continue;
    text += fmt::format("{}{:<26}", indent, label);
    for (const auto& [name, width] :
         {std::pair("hit_rate", 8), {"precision", 11}, {"recall", 8}, {"ndcg", 8}}) {
      const auto score = scores.find(prefix + name);
      text += fmt::format("{:>{}}",
                          score == scores.end() ? "" : fmt::format("{:.4f}", score->second), width);
    }
    text += '\n';
  }
  if (scores.contains("new_users") && scores.at("new_users") > 0)
    text += fmt::format(
        "{} new to the model, and not scored\n",
        plural(static_cast<std::uint64_t>(scores.at("new_users")), "user is", "users are"));
  return text;
}

std::FILE* results_stream(const Path& output) {
  return output == "-" || output == "/dev/stdout" ? stderr : stdout;
}

void print_row(std::FILE* stream, std::string_view label, std::string_view value) {
  fmt::print(stream, "{:<12}{}\n", label, value);
}

void print_account(std::FILE* stream, const Account& account) {
  const bool from_text = account.tokens > 0;
  if (from_text || !account.events.empty() || !account.graph.empty()) print_input(stream, account);
  std::string columns;
  for (const auto& [role, name] : account.columns)
    columns += fmt::format("{}{} {}", columns.empty() ? "" : ", ", printable(role), excerpt(name));
  if (!columns.empty()) print_row(stream, "columns", columns);
  for (const auto& [name, type] : account.covariates)
    print_row(stream, "covariate", fmt::format("{}, a {}", excerpt(name), printable(type)));
  for (const auto& [reason, count] : account.dropped_rows)
    print_row(stream, "dropped", fmt::format("{} ({})", plural(count, "row"), printable(reason)));
  const bool of_rows = !from_text || !account.graph.empty() || !account.events.empty();
  if (account.vocabulary > 0) print_row(stream, "vocabulary", plural(account.vocabulary, "key"));
  if (account.phrases > 0)
    print_row(
        stream, "phrases",
        fmt::format("{}, joined {}", with_commas(account.phrases), plural(account.joined, "time")));
  for (const auto& [reason, count] : account.dropped) {
    print_row(stream, "dropped",
              fmt::format("{} ({})", plural(count, of_rows ? "row" : "token"), reason));
  }
  if (account.undecodable > 0)
    print_row(stream, "undecodable", plural(account.undecodable, "place"));
  if (account.untrained > 0) print_row(stream, "untrained", plural(account.untrained, "key"));
  if (account.epochs > 0) print_row(stream, "epochs", with_commas(account.epochs));
  if (!account.loss.empty()) print_row(stream, "loss", series_text(account.loss));
  if (account.empty_records > 0)
    print_row(stream, "empty", plural(account.empty_records, "document"));
  if (account.sweeps > 0) print_row(stream, "sweeps", with_commas(account.sweeps));
  if (!account.log_likelihood.empty())
    print_row(stream, "likelihood", series_text(account.log_likelihood) + " (log, per token)");
  if (!account.held_out.empty()) print_held_out(stream, account.held_out);
  if (account.ranks > 1) print_cluster(stream, account);
  if (!account.finished) print_row(stream, "finished", "no");
  const Account::Seconds& seconds = account.seconds;
  if (seconds.train > 0) {
    print_row(stream, "time",
              fmt::format("{} reading, {} training, {} in all", duration_text(seconds.read),
                          duration_text(seconds.train), duration_text(seconds.total)));
  } else if (from_text && seconds.total > 0) {
    print_row(stream, "time", duration_text(seconds.total));
  }
}

void print_forecast(const Forecast& forecast, bool json) {
  if (json) {
    print_json(stdout, forecast);
    return;
  }
  fmt::print("The first records begin like this, with dropped tokens in brackets:\n");
  for (const auto& tokens : forecast.sample) {
    std::string line;
    for (const auto& [key, kept] : tokens)
      line += kept ? " " + printable(key) : " [" + printable(key) + "]";
    fmt::print(" {}\n", line.empty() ? " (empty)" : line);
  }
  fmt::print("\n");
  print_account(stdout, forecast.account);
  print_row(stdout, "memory", fmt::format("about {} at the peak", size_text(forecast.peak_bytes)));
  print_row(stdout, "model file", size_text(forecast.model_bytes));
  if (forecast.bytes_sent > 0)
    print_row(stdout, "traffic",
              fmt::format("about {} sent by all ranks", size_text(forecast.bytes_sent)));
  print_row(stdout, "time", fmt::format("about {} in all", duration_text(forecast.seconds)));
}

void print_json(std::FILE* stream, const Json& json) {
  fmt::print(stream, "{}\n", json_text(json, 2));
}

void print_note(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

void print_warning(const std::string& message) { print_note("firth: warning: " + message + "\n"); }

void flush_results() {
  if (std::fflush(stdout) != 0)
    fail<FileError>("cannot write standard output: {}", std::strerror(errno));
}

}  // namespace firth::cli
