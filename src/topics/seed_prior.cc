#include "topics/seed_prior.h"

#include <algorithm>
#include <memory>

namespace firth {

SeedPrior::SeedPrior(std::span<const Seed> seeds, std::size_t topics) : totals_(topics) {
  for (const auto [word, topic, weight] : seeds) {
    of_word_[word][static_cast<Topic>(topic)] += static_cast<std::int32_t>(weight);
    totals_[topic] += weight;
  }
}

void SeedPrior::find_in(const EncodedText& text) {
  if (of_word_.empty()) return;
  std::vector<bool> is_seed(of_word_.rbegin()->first + 1);
  for (const auto& [word, topics] : of_word_) is_seed[word] = true;
  text.for_each_token([&](std::size_t document, Id word) {
    if (word >= is_seed.size() || !is_seed[word]) return;
    for (const auto& [topic, count] : of_word_.at(word))
      hits_.push_back({static_cast<Id>(document), topic});
  });
}

std::optional<Topic> SeedPrior::draw_for_document(std::size_t document, Random& random) const {
  const auto hits = std::ranges::equal_range(hits_, document, {}, &Hit::document);
  if (hits.empty()) return std::nullopt;
  const auto drawn = static_cast<std::ptrdiff_t>(random.below(hits.size() + 1));
  return drawn < std::ssize(hits) ? std::optional(hits[drawn].topic) : std::nullopt;
}

std::function<WordTopics(Id)> SeedPrior::added_to(
    const std::function<WordTopics(Id)>& row_of) const {
  struct Row {
    std::vector<Topic> topics;
    std::vector<std::uint32_t> counts;
  };
  const auto real = [row_of](Id word) { return row_of ? row_of(word) : WordTopics(); };
  const auto rows = std::make_shared<std::map<Id, Row>>();
  for (const auto& [word, pseudo_counts] : of_word_) {
    const auto [topics, counts] = real(word);
    Row& row = (*rows)[word] = {{topics.begin(), topics.end()}, {counts.begin(), counts.end()}};
    for (const auto& [topic, count] : pseudo_counts) {
      const std::size_t cell = std::ranges::find(row.topics, topic) - row.topics.begin();
      if (cell == row.topics.size()) row.topics.push_back(topic);
      row.counts.resize(row.topics.size());
      row.counts[cell] += count;
    }
  }
  return [real, rows](Id word) {
    const auto found = rows->find(word);
    return found == rows->end() ? real(word)
                                : WordTopics{found->second.topics, found->second.counts};
  };
}

void SeedPrior::add_to_sums(std::vector<std::uint64_t>& of_words, std::size_t vocabulary) const {
  for (const auto& [word, topics] : of_word_) {
    of_words.resize(vocabulary);
    for (const auto& [topic, count] : topics) of_words[word] += count;
  }
}

void SeedPrior::add_to(CountHistograms& counts) const {
  for (const auto& [word, topics] : of_word_) {
    for (const auto& [topic, count] : topics) counts.seeds_in_topics.add(count);
  }
  for (const std::int64_t total : totals_) counts.seed_totals.add(total);
}

std::int32_t SeedPrior::pseudo_count(Id word, Topic topic) const {
  const auto topics = of_word_.find(word);
  if (topics == of_word_.end()) return 0;
  const auto found = topics->second.find(topic);
  return found == topics->second.end() ? 0 : found->second;
}

}  // namespace firth
