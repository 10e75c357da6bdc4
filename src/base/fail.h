// Raising errors and warnings with formatted messages.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "firth/error.h"
#include "firth/monitor.h"

namespace firth {

// A message in which each flag of the library's own wording is marked, so that a front end can
// spell it as a keyword. Users' values are never marked, even if they look like flags.
struct MarkedMessage {
  // For text that has no user's value in it, such as an option's help.
  static MarkedMessage of_wording(std::string wording);
  // Marks the flags of the format string, and then fills it in.
  static MarkedMessage format(fmt::string_view format, fmt::format_args args);
  // The same from a checked format string, which has `get` only from fmt 10 on.
  template <class Checked>
    requires requires(Checked checked) { checked.get(); }
  static MarkedMessage format(Checked checked, fmt::format_args args) {
    return format(checked.get(), args);
  }
  static MarkedMessage of(const Error& error);

  // Without `spell`, options are flags.
  std::string spelled(const std::function<std::string(const std::string&)>& spell = {}) const;

  template <class Kind, class... Rest>
  Kind as(Rest... rest) const {
    Kind error(spelled(), rest...);
    error.marked_ = std::make_shared<const std::string>(text);
    return error;
  }

  std::string text;
};

// A piece of a message that names flags, to be an argument of `fail` or `warn`.
template <class... Args>
std::string advice(fmt::format_string<Args...> format, Args&&... args) {
  return MarkedMessage::format(format, fmt::make_format_args(args...)).text;
}

template <class Kind, class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  throw MarkedMessage::format(format, fmt::make_format_args(args...)).template as<Kind>();
}

template <class... Args>
void warn(const Monitor& monitor, fmt::format_string<Args...> format, Args&&... args) {
  if (!monitor.on_warning) return;
  monitor.on_warning(
      MarkedMessage::format(format, fmt::make_format_args(args...)).spelled(monitor.spell_option));
}

// A user's text with its control characters escaped, so that it cannot drive a terminal.
std::string printable(std::string_view text);

// A user's text for a message: printable, in quotes, and cut short if it is long.
std::string excerpt(std::string_view text);

std::string with_commas(std::uint64_t number);

// A count with the words that agree with it, such as "1 key" or "1,200 keys". By default `many` is
// `one` with an s.
std::string plural(std::uint64_t count, std::string_view one, std::string_view many = {});

// A user's text as one argument of a shell command that a message suggests.
std::string shell_word(std::string_view text);

}  // namespace firth
