// The built-in lists of stop words.
#pragma once

#include <span>
#include <string_view>

namespace firth {

struct StopList {
  std::string_view language;
  std::string_view words;  // With white space between, as the `words` tokeniser spells them.
};

std::span<const StopList> stop_lists();
const StopList* find_stop_list(std::string_view language);  // Or null.

}  // namespace firth
