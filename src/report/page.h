// The report's page, whose sources are in page/, and the form of the data within it.
#pragma once

#include <string>
#include <string_view>

#include "json/json_fwd.h"

namespace firth {

// What is left for the map and its details, of the 10 MB that a page may have.
inline constexpr std::size_t kMostViewBytes = 9'000'000;

// Valid UTF-8 that takes about `bytes` at most in the page, with an ellipsis if it was cut.
std::string clipped(std::string_view text, std::size_t bytes = 120);
// The same for a key or a path, which keeps its end too, since that often tells it from others.
std::string clipped_name(std::string_view name, std::size_t bytes = 120);
double rounded(double value);  // To four significant digits.

// JSON that no HTML parser can take for markup.
std::string page_json(const Json& data);
std::string fill_page(const Json& data);

std::string_view blank_page();  // The build makes it from page/.

}  // namespace firth
