#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/fail.h"
#include "base/interruption.h"
#include "eval/coherence.h"
#include "eval/effects.h"
#include "json/json.h"
#include "json/result_json.h"
#include "model/stored_guides.h"
#include "report/layout.h"
#include "report/page.h"
#include "report/topic_documents.h"
#include "report/views.h"
#include "topics/topic_words.h"

namespace firth {
namespace {

constexpr std::size_t kMostShownTopics = 1000;
constexpr std::size_t kShownWords = 15;
constexpr std::size_t kShownDocuments = 5;
constexpr int kSliderSteps = 10;
constexpr std::size_t kShownEffects = 8;
constexpr std::size_t kTopicsOfWord = 4;
constexpr std::size_t kAllTextBytes = 3'000'000;

Json rounded_list(std::span<const double> values) {
  Json list = Json::array();
  for (const double value : values) list.push_back(rounded(value));
  return list;
}

// A column's groups, and each topic's shares of them.
struct Grouping {
  Grouping(const TopicTables& tables, const ColumnValues& column)
      : groups(make_groups(column)), of_topics(prevalence(tables, groups)) {}

  Json groups_json() const {
    Json list;
    for (std::size_t i = 0; i < groups.names.size(); ++i) {
      list.push_back(
          {{"name", clipped_name(groups.names[i], 400)}, {"documents", of_topics.documents[i]}});
      if (i < groups.places.size()) list.back()["at"] = groups.places[i];
    }
    return list;
  }

  Groups groups;
  Prevalence of_topics;
};

void check_times(const ColumnValues& times, const Groups& periods) {
  if (times.value_of.empty() || periods.ordered()) return;
  const std::vector<Id> bad =
      std::min(parse_as_numbers(times.values).bad, parse_as_dates(times.values).bad,
               [](auto& a, auto& b) { return a.size() < b.size(); });
  fail<DataError>(
      "--time-column needs numbers, or dates that are clear, such as 2024-12-31; it has {}",
      excerpt(times.values[bad.empty() ? 0 : bad[0]]));
}

// Numbers and dates, and then the levels whose intervals lie farthest from zero.
Json clearest_effects(std::span<const Effect> all, std::size_t k) {
  std::vector<std::size_t> order(all.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) {
    return std::pair(!all[i].is_level, std::abs(all[i].change[k]) - all[i].margin[k]);
  });
  order.resize(std::min(kShownEffects, order.size()));
  Json list = Json::array();
  for (const std::size_t i : order)
    list.push_back({i, rounded(all[i].change[k]), rounded(all[i].margin[k])});
  return list;
}

// For each topic, the documents that have more of it than of any other.
std::vector<std::uint64_t> count_main_topics(const TopicTables& tables) {
  std::vector<std::uint64_t> documents(tables.topics());
  ShareCounter counter(tables);
  for (std::size_t d = 0; d < tables.document_count(); ++d) {
    if (const auto shares = counter.shares(d); !shares.empty())
      ++documents[std::ranges::max(shares, {}, &ShareCounter::Share::share).topic];
  }
  return documents;
}

// For the search: each word's key and tokens, and then its main topics, each with its tokens there.
Json all_words(const TopicTables& tables, std::size_t bytes) {
  Json words = Json::array();
  for (Id id = 0; id < tables.file().size() && bytes < kMostViewBytes; ++id) {
    const WordTopics row = tables.word(id);
    std::vector<std::size_t> order(row.topics.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return row.counts[i]; });
    Json entry = {clipped_name(tables.file().key(id)), row.tokens()};
    for (const std::size_t i : std::span(order).first(std::min(kTopicsOfWord, order.size())))
      entry.insert(entry.end(), {row.topics[i], row.counts[i]});
    bytes += page_json(words.emplace_back(std::move(entry))).size() + 1;
  }
  return words;
}

// Every word that some position of the slider shows: its key, its tokens here, and in all topics.
std::vector<Json> slider_words(const TopicTables& tables, std::span<const std::size_t> shown) {
  std::vector<std::map<Id, std::uint32_t>> chosen(shown.size());
  for (int step = 0; step <= kSliderSteps; ++step) {
    Interruption::point();
    const auto lists = top_words(tables, kShownWords, static_cast<double>(step) / kSliderSteps);
    for (std::size_t i = 0; i < shown.size(); ++i) {
      for (const auto [word, count] : lists[shown[i]]) chosen[i][word] = count;
    }
  }
  std::vector<Json> words(shown.size(), Json::array());
  for (std::size_t i = 0; i < shown.size(); ++i) {
    for (const auto& [word, count] : chosen[i]) {
      words[i].push_back(
          {clipped_name(tables.file().key(word)), count, tables.word(word).tokens()});
    }
  }
  return words;
}

// By the Bhattacharyya coefficient, over the words that matter in each.
std::vector<std::vector<Match>> nearest_topics(const TopicTables& tables,
                                               std::span<const std::size_t> shown) {
  const auto lists = top_words(tables, 300, 1);
  std::map<Id, std::vector<Match>> roots;  // Of each word's probabilities.
  std::vector nearest(shown.size(), std::vector<Match>(shown.size()));
  for (Id i = 0; i < shown.size(); ++i) {
    for (const auto [word, count] : lists[shown[i]])
      roots[word].push_back({i, static_cast<float>(std::sqrt(count * tables.scales()[shown[i]]))});
    for (Id j = 0; j < shown.size(); ++j) nearest[i][j].id = j;
  }
  for (const auto& [word, topics] : roots) {
    for (const Match& a : topics) {
      for (const Match& b : topics) nearest[a.id][b.id].score += a.score * b.score;
    }
  }
  for (Id i = 0; i < shown.size(); ++i) {
    nearest[i].erase(nearest[i].begin() + i);
    std::ranges::stable_sort(nearest[i], std::greater(), &Match::score);
    nearest[i].resize(std::min(kLayoutNeighbours / 2, nearest[i].size()));
  }
  return nearest;
}

std::vector<std::size_t> largest_topics(const TopicTables& tables) {
  std::vector<std::size_t> topics(tables.topics());
  std::iota(topics.begin(), topics.end(), 0);
  std::erase_if(topics, [&](std::size_t topic) { return tables.totals()[topic] == 0; });
  std::ranges::stable_sort(topics, std::greater(), [&](auto k) { return tables.totals()[k]; });
  topics.resize(std::min(kMostShownTopics, topics.size()));
  return topics;
}

}  // namespace

Json topic_view(const ModelFile& model, const RecordReader& read, const Monitor& monitor) {
  const TopicTables tables(model);
  std::vector<std::size_t> shown = largest_topics(tables);
  const auto typical = typical_documents(tables, kShownDocuments);
  const Records records = read(documents_among(typical));
  const std::size_t text_bytes =
      std::clamp<std::size_t>(kAllTextBytes / (kShownDocuments * (shown.size() + 1)), 500, 3000);
  const Grouping by(tables, records.groups);
  const Grouping over_time(tables, records.times);
  check_times(records.times, over_time.groups);
  const std::vector<std::string> names = topic_names(tables);
  const std::vector<Effect> effects = estimate_effects(tables, monitor);
  const std::vector<std::uint64_t> main_in = count_main_topics(tables);
  const TopicScores scores{.topics = coherence(tables, tables.documents())};
  const std::vector<Json> words = slider_words(tables, shown);
  const double tokens = std::accumulate(tables.totals().begin(), tables.totals().end(), 0.0);

  Json topics = Json::array();
  Json view = {{"groups", by.groups_json()},
               {"periods", over_time.groups_json()},
               {"effects", Json::array()}};
  for (const Effect& each : effects)
    view["effects"].push_back({clipped_name(each.covariate), clipped_name(each.level)});
  std::size_t bytes = page_json(view).size();
  for (std::size_t i = 0; i < shown.size() && bytes < kMostViewBytes; ++i) {
    const std::size_t k = shown[i];
    Json topic = {{"topic", k},
                  {"share", rounded(static_cast<double>(tables.totals()[k]) / tokens)},
                  {"npmi", rounded(scores.topics[k].npmi)},
                  {"exclusivity", rounded(scores.topics[k].exclusivity)},
                  {"words", words[i]},
                  {"name", clipped_name(names[k], 200)},
                  {"main", main_in[k]},
                  {"by", rounded_list(by.of_topics.shares[k])},
                  {"over_time", rounded_list(over_time.of_topics.shares[k])},
                  {"effects", clearest_effects(effects, k)},
                  {"documents", Json::array()}};
    for (const auto [document, share, score] : typical[k]) {
      Json& entry = topic["documents"].emplace_back(
          Json{{"id", clipped_name(tables.document_id(document))}, {"share", rounded(share)}});
      if (!records.texts.empty()) entry["text"] = clipped(records.texts.at(document), text_bytes);
      if (!by.groups.names.empty()) entry["group"] = by.groups.of_document[document];
    }
    bytes += page_json(topics.emplace_back(std::move(topic))).size();
  }
  shown.resize(topics.size());
  for (std::size_t i = 0; const auto [x, y] : lay_out(nearest_topics(tables, shown)))
    topics[i++].update({{"x", rounded(x)}, {"y", rounded(y)}});

  const Coherence mean = mean_coherence(scores);
  view.update(
      {{"count", tables.topics()},
       {"documents", tables.document_count()},
       {"beta", tables.beta()},
       {"mean", {{"npmi", mean.npmi}, {"umass", mean.umass}, {"exclusivity", mean.exclusivity}}},
       {"topics", std::move(topics)},
       {"words", all_words(tables, bytes)}});
  return view;
}

}  // namespace firth
