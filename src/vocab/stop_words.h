// The words that --stop-words leaves out.
#pragma once

#include <string>
#include <vector>

#include "base/key_table.h"
#include "firth/monitor.h"
#include "firth/options.h"

namespace firth {

// The files among the lists of --stop-words. The others are "english" and "none".
std::vector<Path> stop_word_files(const std::string& lists);

// The words of all the lists, spelled as the options' tokeniser would spell them.
KeyTable load_stop_words(const TextOptions& options, const Monitor& monitor);

// The same for a model's stored options, or no words if a file of them can no longer be read.
KeyTable remaining_stop_words(const TextOptions& options);

}  // namespace firth
