#include "eval/topic_match.h"

#include <algorithm>

#include "base/interruption.h"

namespace firth {

std::vector<TopicMatch> match_topics(const TopicTables& own, const TopicTables& other) {
  std::vector<WordTopics> in_other(own.file().size());
  for (Id word = 0; word < in_other.size(); ++word) {
    if (const auto id = other.file().find(own.file().key(word))) in_other[word] = other.word(*id);
  }
  const auto share = [](const TopicTables& tables, std::size_t topic, double count) {
    return count / static_cast<double>(tables.totals()[topic]);
  };
  std::vector<TopicMatch> matches;
  std::vector<TopicMatch> reverse(other.topics());
  for (const std::vector<WordCount>& words : own.words_by_topic()) {
    Interruption::point();
    const std::size_t k = matches.size();
    std::vector<double> overlaps(other.topics());
    for (const auto [word, count] : words) {
      const auto [topics, counts] = in_other[word];
      for (std::size_t i = 0; i < topics.size(); ++i)
        overlaps[topics[i]] += std::min(share(own, k, count), share(other, topics[i], counts[i]));
    }
    const std::size_t best = std::ranges::max_element(overlaps) - overlaps.begin();
    matches.push_back({best, overlaps[best], false});
    for (std::size_t j = 0; j < overlaps.size(); ++j) {
      if (overlaps[j] > reverse[j].overlap) reverse[j] = {k, overlaps[j], false};
    }
  }
  for (std::size_t k = 0; k < matches.size(); ++k)
    matches[k].mutual = matches[k].overlap > 0 && reverse[matches[k].topic].topic == k;
  return matches;
}

}  // namespace firth
