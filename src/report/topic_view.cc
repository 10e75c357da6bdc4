#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/interruption.h"
#include "eval/coherence.h"
#include "json/json.h"
#include "json/result_json.h"
#include "report/groups.h"
#include "report/layout.h"
#include "report/page.h"
#include "report/views.h"
#include "topics/topic_words.h"

namespace firth {
namespace {

constexpr std::size_t kMostShownTopics = 1000;
constexpr std::size_t kShownWords = 15;
constexpr std::size_t kShownDocuments = 5;
constexpr int kSliderSteps = 10;

// Calls `visit(document, topic, its share of the document's tokens, their number)`.
template <class Visit>
void for_each_share(const TopicTables& tables, Visit visit) {
  std::vector<double> counts(tables.topics());
  for (std::size_t document = 0; document < tables.document_count(); ++document) {
    Interruption::point();
    const auto topics = tables.assignments(document);
    const auto length = static_cast<double>(topics.size());
    for (const auto topic : topics) ++counts[topic];
    for (const auto topic : topics) {
      if (counts[topic] > 0)
        visit(document, topic, std::exchange(counts[topic], 0) / length, length);
    }
  }
}

struct TopDocument {
  double rank;
  double share;
  std::size_t document;
};

// A topic's share of a very short document says little, so shares are ranked as if each document
// had 20 more tokens.
std::vector<std::vector<TopDocument>> top_documents(const TopicTables& tables) {
  std::vector<std::vector<TopDocument>> best(tables.topics());
  for_each_share(tables, [&](std::size_t document, std::size_t topic, double share, double length) {
    auto& list = best[topic];
    const double rank = share * length / (length + 20);
    list.insert(std::ranges::upper_bound(list, rank, std::greater(), &TopDocument::rank),
                {rank, share, document});
    if (list.size() > kShownDocuments) list.pop_back();
  });
  return best;
}

// For each topic, its mean share of each group's documents. Sets the groups' sizes.
std::vector<std::vector<double>> prevalence(const TopicTables& tables, const Groups& groups,
                                            std::vector<std::uint64_t>& sizes) {
  sizes.assign(groups.names.size(), 0);
  std::vector shares(tables.topics(), std::vector<double>(sizes.size()));
  if (sizes.empty()) return shares;
  for (std::size_t document = 0; document < tables.document_count(); ++document)
    sizes[groups.of_document[document]] += tables.assignments(document).empty() ? 0 : 1;
  for_each_share(tables, [&](std::size_t document, std::size_t topic, double share, double) {
    const Id group = groups.of_document[document];
    shares[topic][group] += share / static_cast<double>(sizes[group]);
  });
  for (auto& row : shares) std::ranges::transform(row, row.begin(), rounded);
  return shares;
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
      words[i].push_back({clipped(tables.file().key(word)), count, tables.word(word).tokens()});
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

Json topic_view(const ModelFile& model, const RecordReader& read) {
  const TopicTables tables(model);
  std::vector<std::size_t> shown = largest_topics(tables);
  const auto best = top_documents(tables);
  std::vector<std::size_t> wanted;
  for (const std::size_t topic : shown) {
    for (const TopDocument& each : best[topic]) wanted.push_back(each.document);
  }
  const Records records = read(wanted);
  const Groups groups = make_groups(records);
  std::vector<std::uint64_t> sizes;
  const auto shares = prevalence(tables, groups, sizes);
  const TopicScores scores{.topics = coherence(tables, tables.documents())};
  const std::vector<Json> words = slider_words(tables, shown);
  const double tokens = std::accumulate(tables.totals().begin(), tables.totals().end(), 0.0);

  Json topics = Json::array();
  for (std::size_t i = 0, bytes = 0; i < shown.size() && bytes < kMostViewBytes; ++i) {
    const std::size_t k = shown[i];
    Json topic = {{"topic", k},
                  {"share", rounded(static_cast<double>(tables.totals()[k]) / tokens)},
                  {"npmi", rounded(scores.topics[k].npmi)},
                  {"exclusivity", rounded(scores.topics[k].exclusivity)},
                  {"words", words[i]},
                  {"by", shares[k]},
                  {"documents", Json::array()}};
    for (const auto [rank, share, document] : best[k]) {
      Json& entry = topic["documents"].emplace_back(
          Json{{"id", clipped(tables.document_id(document))}, {"share", rounded(share)}});
      if (!records.texts.empty()) entry["text"] = clipped(records.texts.at(document), 500);
      if (!sizes.empty()) entry["group"] = groups.of_document[document];
    }
    bytes += page_json(topics.emplace_back(std::move(topic))).size();
  }
  shown.resize(topics.size());
  for (std::size_t i = 0; const auto [x, y] : lay_out(nearest_topics(tables, shown)))
    topics[i++].update({{"x", rounded(x)}, {"y", rounded(y)}});

  const Coherence mean = mean_coherence(scores);
  Json view = {
      {"count", tables.topics()},
      {"documents", tables.document_count()},
      {"beta", tables.beta()},
      {"mean", {{"npmi", mean.npmi}, {"umass", mean.umass}, {"exclusivity", mean.exclusivity}}},
      {"ordered", groups.ordered},
      {"topics", std::move(topics)}};
  for (std::size_t i = 0; i < sizes.size(); ++i)
    view["groups"].push_back({{"name", clipped(groups.names[i])}, {"documents", sizes[i]}});
  return view;
}

}  // namespace firth
