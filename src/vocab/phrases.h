// Pairs of words that are joined into one, such as "new_york". A second round joins the results
// again, so a phrase has up to four words.
#pragma once

#include <string>
#include <vector>

#include "base/vocabulary.h"
#include "io/encoded_text.h"

namespace firth {

// For each round its pairs, each as two words with a space between.
using Phrases = std::vector<KeyTable>;

// As a model holds them: a pair on each line, and an empty line after each round.
std::string phrases_to_text(const Phrases& phrases);
Phrases phrases_from_text(std::string_view text);

// Joins pairs from the left. The ids are those of `words`, which gets the new keys and counts.
// Returns how many were joined.
std::uint64_t join_pairs(const KeyTable& pairs, EncodedText& text, Vocabulary& words);
// The same for one record, with `kEndOfRecord` last.
void join_pairs(const KeyTable& pairs, std::vector<Id>& record, Vocabulary& words);

}  // namespace firth
