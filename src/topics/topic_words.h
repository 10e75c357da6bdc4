// The words that describe each topic.
#pragma once

#include <vector>

#include "model/topic_tables.h"

namespace firth {

// For each topic, up to `top` of the words that it has tokens of, by falling relevance (Sievert and
// Shirley, 2014): log p(w | k) - (1 - lambda) log p(w). At lambda 1 these are the most frequent;
// lower, words that are rare elsewhere rise.
std::vector<std::vector<WordCount>> top_words(const TopicTables& tables, std::size_t top,
                                              double lambda);

}  // namespace firth
