// Stemming by the Snowball project's library. A build without it refuses every language.
#pragma once

#include <string>
#include <string_view>

namespace firth {

// Snowball's name for a language that it knows by this name. Throws for any other.
std::string stemmer_language(const std::string& name);

// The word is in lower case. Threads may call it at the same time.
std::string stem_of(std::string_view word, const std::string& language);

}  // namespace firth
