// Finds terms such as "credit card": pairs of words, neither of them a function word, that follow
// each other far more often than chance would have it, by normalised pointwise mutual information
// (NPMI: Bouma, 2009).
#pragma once

#include "formats/scan.h"
#include "vocab/word_filter.h"

namespace firth {

// Joins the phrases that the filter inherits, or else those that it finds. The scan's words and
// account follow.
Phrases join_phrases(Scan& scan, EncodedText& text, const TextOptions& options,
                     const WordFilter& filter, const CleaningRules& cleaning, std::size_t threads);

}  // namespace firth
