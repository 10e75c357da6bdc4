// Finds the pairs of words that follow each other far more often than chance would have it: those
// whose normalised pointwise mutual information (Bouma, 2009) is at least one half.
#pragma once

#include "formats/scan.h"
#include "vocab/word_filter.h"

namespace firth {

// The text's ids are those of `words`. Only pairs that the filter would keep are found.
KeyTable find_collocations(const EncodedText& text, const Vocabulary& words,
                           const WordFilter& filter);

// Joins the phrases that the filter inherits, or else those that it finds. The scan's words and
// account follow.
Phrases join_phrases(Scan& scan, EncodedText& text, const TextOptions& options,
                     const WordFilter& filter, std::size_t threads);

}  // namespace firth
