// Raising errors and warnings with formatted messages.
#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <utility>

#include "firth/error.h"
#include "firth/monitor.h"

namespace firth {

template <class Kind, class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  throw Kind(fmt::format(format, std::forward<Args>(args)...));
}

template <class... Args>
void warn(const Monitor& monitor, fmt::format_string<Args...> format, Args&&... args) {
  if (monitor.on_warning) monitor.on_warning(fmt::format(format, std::forward<Args>(args)...));
}

// A user's text with its control characters escaped, so that it cannot drive a terminal.
std::string printable(std::string_view text);

// A user's text for a message: printable, in quotes, and cut short if it is long.
std::string excerpt(std::string_view text);

// A user's text as one argument of a shell command that a message suggests.
std::string shell_word(std::string_view text);

}  // namespace firth
