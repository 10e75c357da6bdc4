// Short lists that people type or save from a spreadsheet, such as rated pairs of words.
#pragma once

#include "io/lines.h"

namespace firth {

using Fields = std::vector<std::string>;

// Reads a list with one entry a line, as typed or as saved from a spreadsheet. Each line is offered
// to `take` split into cells at tabs, semicolons, commas and spaces, and then as bare words, until
// it returns true. `words_first` is for words that may themselves hold commas and quotes.
// Empty rows and untaken comments are passed over. So is a title or header above the first entry,
// with a warning, since it could be a faulty entry. Any other line is an error.
void read_entries(const Path& path, std::string_view expected, const Monitor& monitor,
                  const std::function<bool(const Fields&)>& take, bool words_first = false);

}  // namespace firth
