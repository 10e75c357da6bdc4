// Pairs of words that are joined into one, such as "new_york". A second pass joins the results
// again, so a phrase has up to four words.
#pragma once

#include <string>
#include <vector>

#include "base/vocabulary.h"
#include "io/encoded_text.h"

namespace firth {

// For each pass its pairs, each as two words with a space between.
using Phrases = std::vector<KeyTable>;

using WordPair = std::uint64_t;
inline WordPair pair_of(Id left, Id right) { return WordPair{left} << 32 | right; }

// As a model holds them: a pair on each line, and an empty line after each pass.
std::string phrases_to_text(const Phrases& phrases);
Phrases phrases_from_text(std::string_view text);

// The words and shorter phrases that the phrases are made of, with repeats.
std::vector<std::string_view> phrase_parts(const Phrases& phrases);

// Joins pairs from the left. The ids are those of `words`, which gets the new keys and counts.
// Returns how many were joined.
//
// With `keep_parts`, a pair is left apart whenever joining it would leave one of its words alone in
// under a quarter of its occurrences so far. No word or phrase then falls below that minimum count
// because of joining.
std::uint64_t join_pairs(const KeyTable& pairs, EncodedText& text, Vocabulary& words,
                         std::optional<std::uint64_t> keep_parts = {});
// The same for one record, with `kEndOfRecord` last.
void join_pairs(const KeyTable& pairs, std::vector<Id>& record, Vocabulary& words);

}  // namespace firth
