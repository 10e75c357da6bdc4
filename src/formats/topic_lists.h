// The two lists that people write for a topic model, as typed or as saved from a spreadsheet.
#pragma once

#include <map>

#include "io/lines.h"

namespace firth {

struct SeedList {
  std::string name;
  std::vector<std::string> terms;  // A term with spaces is a phrase, or else several words.
};

// A name and its words on each line. The name ends at the first colon, tab, comma or semicolon, or
// at a space if the file has none of those. Lines with the same name make one list.
std::vector<SeedList> read_seed_lists(const Path& path, const Monitor& monitor);

// A topic's number and its name on each line.
std::map<std::size_t, std::string> read_topic_names(const Path& path, std::size_t topics,
                                                    const Monitor& monitor);

}  // namespace firth
