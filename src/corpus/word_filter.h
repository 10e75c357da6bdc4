// Chooses a model's vocabulary from the words of a text, and accounts for every token left out.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "corpus/vocabulary.h"

namespace firth {

struct Selection {
  Vocabulary vocabulary;                   // Most frequent first; ties in order of arrival.
  std::vector<std::uint64_t> frequencies;  // The part of each count that this text stands for.
  std::vector<Id> new_ids;                 // For each word of the text; or `kDropped`.
  std::map<std::string, std::uint64_t> dropped;
};

class WordFilter {
 public:
  // Reads the files that the options name, so that a bad one is found before the text is read.
  // Every word of `inherited`, the vocabulary of a model that is trained further, is kept.
  WordFilter(const TextOptions& options, Vocabulary inherited, const Monitor& monitor);

  // Throws if no token is left, and names the settings that removed them.
  Selection select(const Vocabulary& text) const;

 private:
  // Why each candidate is left out, or null.
  std::vector<const char*> judge(const Vocabulary& candidates) const;

  std::uint64_t min_count_;
  std::size_t max_vocab_;
  Vocabulary inherited_;
  std::optional<Vocabulary> given_;
  KeyTable stop_words_;
};

}  // namespace firth
