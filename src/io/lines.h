// Reading small text formats line by line, with errors that name the place.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "firth/monitor.h"
#include "io/input.h"

namespace firth {

constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

constexpr bool is_line_break(char c) { return c == '\n' || c == '\r'; }

// Past the LF, CRLF or CR at `at`, if there is one.
inline std::size_t after_break(std::string_view text, std::size_t at) {
  return std::min(text.size(), at + (text.substr(at).starts_with("\r\n") ? 2 : 1));
}

inline void join_lines(std::span<char> text) {
  for (char& c : text) c = is_line_break(c) ? ' ' : c;
}

// Removes the first run of bytes between ASCII white space, and returns it. Empty if there is none.
std::string_view take_word(std::string_view& text);

// The runs of bytes between ASCII white space. A no-break space is part of a key.
std::vector<std::string_view> split_spaces(std::string_view line);

class Lines {
 public:
  static constexpr std::size_t kMaxListLineBytes = std::size_t{1} << 22;

  // The limit is a power of four.
  explicit Lines(Input& input, std::size_t limit = kMaxListLineBytes)
      : input_(input), limit_(limit) {}

  // The next line without its LF, CRLF or CR. Valid until the next call.
  std::optional<std::string_view> next();
  std::string place() const { return input_.place(); }

 private:
  Input& input_;
  std::size_t limit_;
};

// Visits each line of a list in UTF-8, or in UTF-16 with its mark. It warns of other bytes.
void for_each_line(const Path& path, const Monitor& monitor,
                   const std::function<void(std::string_view line, const Input&)>& visit);

}  // namespace firth
