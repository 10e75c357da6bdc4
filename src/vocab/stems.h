// Stemming that keeps words readable: all the words of one stem are spelled as one of them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/vocabulary.h"

namespace firth {

// Threads may share one that is no longer changed.
class Stems {
 public:
  // Stop words are never stemmed, or "using" would take the tokens of "us".
  Stems(std::string language, KeyTable stop_words)
      : language_(std::move(language)), stop_words_(std::move(stop_words)) {}

  // The word keeps its spelling, and stands for its stem unless an earlier one does.
  void add(std::string_view word);
  // Each stem that no word stands for yet gets its commonest.
  void add_commonest(const Vocabulary& words);

  // The word that stands for this one's stem, or else itself.
  std::string_view spelling(std::string_view word) const;
  // Moves each word's count to its spelling, which is added if need be. Returns the ids of those.
  std::vector<Id> merge(Vocabulary& words) const;

 private:
  std::string_view without_elision(std::string_view word) const;
  std::optional<std::string_view> find(std::string_view word) const;

  std::string language_;
  KeyTable stop_words_;
  KeyTable words_;
  KeyTable stems_;
  std::vector<Id> word_of_stem_;
};

}  // namespace firth
