// word2vec's vocabulary files: a word and its count on each line.
#pragma once

#include "base/vocabulary.h"
#include "firth/monitor.h"
#include "firth/options.h"
#include "text/word_breaker.h"

namespace firth {

// Words are spelled as the tokeniser would spell them, and the counts of repeats are added.
Vocabulary read_vocabulary_file(const Path& path, Tokenizer tokenizer, const Monitor& monitor,
                                std::int64_t tokenizer_version = kTokenizerVersion);
void write_vocabulary_file(const Vocabulary& vocabulary, const Path& path);

}  // namespace firth
