#include "vocab/stems.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/interruption.h"
#include "text/stemmer.h"
#include "text/token_shape.h"

namespace firth {

// To the tokeniser "l'état" is one word, and Snowball before 3.0 leaves the article on its stem.
std::string_view Stems::without_elision(std::string_view word) const {
  constexpr std::size_t kLongestPrefix = 6;  // As in "lorsqu'il".
  const std::size_t apostrophe = word.find('\'');
  const bool elides = language_ == "french" || language_ == "italian";
  return elides && apostrophe <= kLongestPrefix && apostrophe + 1 < word.size()
             ? word.substr(apostrophe + 1)
             : word;
}

void Stems::add(std::string_view word) {
  const Id id = words_.add(word);
  if (stems_.add(stem_of(word, language_)) == word_of_stem_.size()) word_of_stem_.push_back(id);
}

void Stems::add_commonest(const Vocabulary& words) {
  std::vector<Id> order(words.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](Id id) { return words.counts[id]; });
  for (const Id id : order) {
    if (id % 4096 == 0) Interruption::point();
    if (words.counts[id] > 0 && !find(words.keys[id])) add(without_elision(words.keys[id]));
  }
}

std::optional<std::string_view> Stems::find(std::string_view word) const {
  for (const std::string_view each : {word, without_elision(word)}) {
    if (each.empty() || is_marked(each) || stop_words_.find(each) || words_.find(each)) return each;
  }
  const auto stem = stems_.find(stem_of(without_elision(word), language_));
  return stem ? std::optional(words_[word_of_stem_[*stem]]) : std::nullopt;
}

std::string_view Stems::spelling(std::string_view word) const { return find(word).value_or(word); }

std::vector<Id> Stems::merge(Vocabulary& words) const {
  std::vector<Id> new_ids(words.size());
  for (Id id = 0; id < new_ids.size(); ++id) {
    if (id % 4096 == 0) Interruption::point();
    const std::string word(spelling(words.keys[id]));  // Adding it may move the keys.
    new_ids[id] = words.add(word, std::exchange(words.counts[id], 0));
  }
  return new_ids;
}

}  // namespace firth
