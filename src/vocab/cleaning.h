// --clean: the tokens of raw text that are no words of its language.
#pragma once

#include "base/vocabulary.h"
#include "cluster/communicator.h"
#include "firth/options.h"

namespace firth {

inline bool cleans(const TextOptions& options) {
  return options.clean.value_or(Cleaning::kNo) != Cleaning::kNo;
}

struct CleaningRules {
  bool encoded = false;
  bool numbers = false;
  bool single_letters = false;

  const char* reason(std::string_view word) const;  // Why the word is dropped, or null.
};

// All ranks call it, each with the words of its part of the text, and all get the same rules.
CleaningRules choose_cleaning(const TextOptions& options, const Vocabulary& words,
                              const Communicator& comm);

// For a text whose encoded tokens are kept after all. Moves their counts to the plain words, and
// returns the ids of those.
std::vector<Id> remove_marks(Vocabulary& words);

}  // namespace firth
