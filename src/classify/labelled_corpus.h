// Reads labelled texts for training, and shuffles them on disk, so that a file which is sorted by
// label trains as well as any other.
#pragma once

#include "corpus/corpus.h"

namespace firth {

// A text's later tokens are dropped, so that a rank can always read its blocks to their ends.
inline constexpr std::size_t kMostTextTokens = 100'000;
inline constexpr std::size_t kMostLabelsOfText = 10'000;

struct LabelledCorpus {
  Corpus corpus;
  bool has_several_labels;  // More than one text in 50 has.
};

// `inherited` are the labels of the classifier that --init names, and stay labels even if no text
// has them. Each record of the result has its labels before its words.
LabelledCorpus read_labelled_corpus(std::span<const Path> inputs, const ClassifierOptions& options,
                                    const WordFilter& filter, const Vocabulary& inherited,
                                    const ReadContext& context);

// Calls `visit(labels, words)` for each record of a stretch of the corpus's text. It turns the
// labels' ids into their numbers in place.
template <class Visit>
void for_each_labelled_text(const Corpus& corpus, std::span<Id> ids, const Visit& visit) {
  const auto words = static_cast<Id>(corpus.vocabulary.size());
  for (auto start = ids.begin(); start != ids.end();) {
    const auto end = std::find(start, ids.end(), kEndOfRecord);
    const auto first_word = std::partition_point(start, end, [&](Id id) { return id >= words; });
    for (Id& label : std::span(start, first_word)) label -= words;
    visit(std::span<const Id>(start, first_word), std::span<const Id>(first_word, end));
    start = end == ids.end() ? end : end + 1;
  }
}

}  // namespace firth
