// Topics as their documents show them: the typical ones, and the shares of groups.
#pragma once

#include "model/topic_tables.h"
#include "report/groups.h"

namespace firth {

struct TypicalDocument {
  std::size_t document;
  double share;  // The topic's, of its tokens.
  double score;
};

// For each topic, up to `top` documents, best first and without copies. The documents with the
// largest share are often very short, or repeat a few words, or are long lists. So the score is the
// share times the sum of the roots of the probabilities of the topic's distinct words in the
// document, over its length plus the median length.
std::vector<std::vector<TypicalDocument>> typical_documents(const TopicTables& tables,
                                                            std::size_t top);
std::vector<std::size_t> documents_among(std::span<const std::vector<TypicalDocument>> lists);

struct Prevalence {
  std::vector<std::uint64_t> documents;     // In each group, those that have words.
  std::vector<std::vector<double>> shares;  // For each topic, its mean share of each group's.
};
Prevalence prevalence(const TopicTables& tables, const Groups& groups);

}  // namespace firth
