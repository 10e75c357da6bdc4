#include "report/topic_documents.h"

#include <algorithm>
#include <cmath>

#include "base/interruption.h"

namespace firth {
namespace {

double median_length(const Documents& documents) {
  std::vector<std::size_t> lengths;
  for (std::size_t d = 0; d < documents.size(); ++d) {
    if (!documents[d].empty()) lengths.push_back(documents[d].size());
  }
  if (lengths.empty()) return 0;
  const auto middle = lengths.begin() + std::ssize(lengths) / 2;
  std::ranges::nth_element(lengths, middle);
  return static_cast<double>(*middle);
}

std::vector<Id> distinct_sorted(std::span<const Id> words) {
  std::vector<Id> distinct(words.begin(), words.end());
  std::ranges::sort(distinct);
  distinct.erase(std::ranges::unique(distinct).begin(), distinct.end());
  return distinct;
}

// A repost, or a reply that quotes nearly all of a text, has nearly the same words.
bool are_copies(std::span<const Id> one, std::span<const Id> other) {
  const std::vector<Id> a = distinct_sorted(one);
  const std::vector<Id> b = distinct_sorted(other);
  const auto shared =
      std::ranges::count_if(a, [&](Id id) { return std::ranges::binary_search(b, id); });
  return 10 * shared > 8 * std::max(std::ssize(a), std::ssize(b));
}

void offer(TypicalDocument candidate, const Documents& documents, std::size_t top,
           std::vector<TypicalDocument>& list) {
  constexpr std::size_t kMostCompared = 20;  // Copies have like scores, so they lie close together.
  if (list.size() == top && candidate.score <= list.back().score) return;
  std::size_t place =
      std::ranges::upper_bound(list, candidate.score, std::greater(), &TypicalDocument::score) -
      list.begin();
  for (std::size_t i = place - std::min(place, kMostCompared);
       i < std::min(list.size(), place + kMostCompared); ++i) {
    if (!are_copies(documents[candidate.document], documents[list[i].document])) continue;
    if (i < place) return;
    list.erase(list.begin() + static_cast<std::ptrdiff_t>(i));
    break;
  }
  list.insert(list.begin() + static_cast<std::ptrdiff_t>(place), candidate);
  if (list.size() > top) list.pop_back();
}

}  // namespace

std::vector<std::vector<TypicalDocument>> typical_documents(const TopicTables& tables,
                                                            std::size_t top) {
  const Documents documents = tables.documents();
  const double median = median_length(documents);
  std::vector<WordTopics> rows(tables.file().size());
  for (Id word = 0; word < rows.size(); ++word) rows[word] = tables.word(word);

  std::vector<std::vector<TypicalDocument>> best(tables.topics());
  ShareCounter counter(tables);
  std::vector<double> roots(tables.topics());
  std::vector<std::pair<Id, std::uint16_t>> cells;
  for (std::size_t d = 0; d < documents.size(); ++d) {
    Interruption::point();
    cells.clear();
    for (const std::uint16_t topic : tables.assignments(d))
      cells.emplace_back(documents[d][cells.size()], topic);
    const auto length = static_cast<double>(cells.size());
    std::ranges::sort(cells);
    cells.erase(std::ranges::unique(cells).begin(), cells.end());
    for (const auto& [word, topic] : cells) {
      const auto [topics, counts] = rows[word];
      const std::size_t cell = std::ranges::find(topics, topic) - topics.begin();
      if (cell < counts.size()) roots[topic] += std::sqrt(counts[cell] * tables.scales()[topic]);
    }
    for (const auto [topic, share] : counter.shares(d)) {
      const double score = share * std::exchange(roots[topic], 0) / (length + median);
      offer({d, share, score}, documents, top, best[topic]);
    }
  }
  return best;
}

std::vector<std::size_t> documents_among(std::span<const std::vector<TypicalDocument>> lists) {
  std::vector<std::size_t> documents;
  for (const auto& list : lists) {
    for (const TypicalDocument& each : list) documents.push_back(each.document);
  }
  return documents;
}

Prevalence prevalence(const TopicTables& tables, const Groups& groups) {
  Prevalence result{std::vector<std::uint64_t>(groups.names.size()),
                    {tables.topics(), std::vector<double>(groups.names.size())}};
  ShareCounter counter(tables);
  for (std::size_t d = 0; d < groups.of_document.size(); ++d) {
    Interruption::point();
    const Id group = groups.of_document[d];
    const auto shares = counter.shares(d);
    result.documents[group] += shares.empty() ? 0 : 1;
    for (const auto [topic, share] : shares) result.shares[topic][group] += share;
  }
  for (std::vector<double>& row : result.shares) {
    for (std::size_t group = 0; group < row.size(); ++group)
      row[group] /= std::max(1.0, static_cast<double>(result.documents[group]));
  }
  return result;
}

}  // namespace firth
