#include "topics/topic_words.h"

#include <algorithm>
#include <cmath>

namespace firth {

std::vector<std::vector<WordCount>> top_words(const TopicTables& tables, std::size_t top,
                                              double lambda) {
  std::vector<std::vector<WordCount>> lists = tables.words_by_topic();
  std::vector<double> discounts(tables.file().size());
  for (const auto& list : lists) {
    for (const auto [word, count] : list) discounts[word] += count;
  }
  for (double& discount : discounts) discount = std::pow(discount, lambda - 1);

  const auto rank = [&](const WordCount& each) {
    return std::pair(-(each.count + tables.beta()) * discounts[each.word], each.word);
  };
  for (auto& list : lists) {
    const std::size_t kept = std::min(top, list.size());
    std::ranges::partial_sort(list, list.begin() + static_cast<std::ptrdiff_t>(kept), {}, rank);
    list.resize(kept);
  }
  return lists;
}

}  // namespace firth
