// The words that --stop-words leaves out.
#pragma once

#include <string>

#include "base/key_table.h"
#include "firth/monitor.h"
#include "firth/options.h"

namespace firth {

// `list` is empty, "none", "english" or a file. Words are spelled as the tokeniser would spell
// them.
KeyTable load_stop_words(const std::string& list, Tokenizer tokenizer, const Monitor& monitor);

}  // namespace firth
