// The words that --stop-words leaves out.
#pragma once

#include <string>
#include <vector>

#include "base/vocabulary.h"
#include "firth/monitor.h"
#include "firth/options.h"

namespace firth {

// The files among the lists of --stop-words. The others are languages and "none".
std::vector<Path> stop_word_files(const std::string& lists);

// The words of all the lists, spelled as the options' tokeniser would spell them.
KeyTable load_stop_words(const TextOptions& options, const Monitor& monitor);

// The language whose built-in list has a large share of these words' tokens; or empty.
std::string_view language_left_in(const Vocabulary& words);

// `load_stop_words` for a model's stored options, or no words if a file of them can no longer be
// read.
KeyTable remaining_stop_words(const TextOptions& options);

}  // namespace firth
