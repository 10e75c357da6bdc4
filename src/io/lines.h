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

// The runs of bytes between ASCII white space. A no-break space is part of a key.
std::vector<std::string_view> split_spaces(std::string_view line);

class Lines {
 public:
  static constexpr std::size_t kMaxLineBytes = std::size_t{1} << 24;

  explicit Lines(Input& input) : input_(input) {}

  // The next line without its LF, CRLF or CR. Valid until the next call.
  std::optional<std::string_view> next();
  // Such as "pairs.tsv, line 3".
  std::string place() const;

 private:
  Input& input_;
  std::uint64_t number_ = 0;
};

using Fields = std::vector<std::string>;

// Reads a list with one entry a line, as typed or as saved from a spreadsheet. Each line is offered
// to `take` split into cells at tabs, semicolons, commas and spaces, and then as bare words, until
// it returns true. `words_first` is for words that may themselves hold commas and quotes.
// Empty rows and untaken comments are passed over. So is a title or header above the first entry,
// with a warning, since it could be a faulty entry. Any other line is an error.
void read_entries(const Path& path, std::string_view expected, const Monitor& monitor,
                  const std::function<bool(const Fields&)>& take, bool words_first = false);

}  // namespace firth
