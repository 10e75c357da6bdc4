#include "io/lines.h"

#include <algorithm>

#include "base/fail.h"

namespace firth {
namespace {

constexpr std::size_t kMaxHeadingLines = 5;

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

// A spreadsheet's row, without quotes around its cells or empty cells at its ends.
Fields split_cells(std::string_view line, char separator) {
  Fields cells(1);
  bool in_quotes = false;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (line[i] == '"' && in_quotes && line.substr(i).starts_with("\"\"")) {
      cells.back() += line[i++];
    } else if (line[i] == '"' && (in_quotes || trimmed(cells.back()).empty())) {
      in_quotes = !in_quotes;
    } else if (line[i] == separator && !in_quotes) {
      cells.emplace_back();
    } else {
      cells.back() += line[i];
    }
  }
  for (std::string& cell : cells) cell = std::string(trimmed(cell));
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  cells.erase(cells.begin(), std::ranges::find_if_not(cells, &std::string::empty));
  return cells;
}

}  // namespace

std::vector<std::string_view> split_spaces(std::string_view line) {
  std::vector<std::string_view> words;
  for (const char* at = line.begin(); at != line.end();) {
    const char* const start = std::find_if_not(at, line.end(), is_space);
    at = std::find_if(start, line.end(), is_space);
    if (start != at) words.emplace_back(start, at);
  }
  return words;
}

std::optional<std::string_view> Lines::next() {
  ++number_;
  for (std::size_t wanted = 4096; wanted <= kMaxLineBytes; wanted *= 4) {
    const std::string_view text = input_.peek(wanted + 1);  // One more, to see the LF of a CRLF.
    if (text.empty()) return std::nullopt;
    const char* const end =
        std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; });
    const auto length = static_cast<std::size_t>(end - text.begin());
    if (length >= wanted) continue;
    input_.skip(std::min(text.size(), length + (text.substr(length).starts_with("\r\n") ? 2 : 1)));
    return text.substr(0, length);
  }
  fail<DataError>("{}: the line is longer than the limit of {} bytes", place(), kMaxLineBytes);
}

std::string Lines::place() const { return fmt::format("{}, line {}", input_.name(), number_); }

void read_entries(const Path& path, std::string_view expected, const Monitor& monitor,
                  const std::function<bool(const Fields&)>& take, bool words_first) {
  Input input(path);
  input.begin_text();
  Lines lines(input);
  const auto taken = [&](std::string_view line) {
    const auto words = split_spaces(line);
    const auto as_words = [&] { return take(Fields(words.begin(), words.end())); };
    const auto as_cells = [&] {
      return std::ranges::any_of(std::string_view("\t;, "), [&](char separator) {
        const Fields cells = split_cells(line, separator);
        return std::ranges::none_of(cells, &std::string::empty) && take(cells);
      });
    };
    return words_first ? as_words() || as_cells() : as_cells() || as_words();
  };

  bool any_entry = false;
  std::vector<std::string> headings;
  std::string problem =
      fmt::format("{} is empty: expected {} on each line", input.name(), expected);
  while (const auto line = lines.next()) {
    if (line->find_first_not_of(" \t;,\"") == std::string_view::npos) continue;
    if (taken(*line)) {
      any_entry = true;
    } else if (!line->starts_with('#')) {
      problem = fmt::format("{}: expected {}, not {}", lines.place(), expected, excerpt(*line));
      if (any_entry || headings.size() == kMaxHeadingLines) throw DataError(problem);
      headings.push_back(fmt::format("{}: took {} for a heading", lines.place(), excerpt(*line)));
    }
  }
  if (!any_entry) throw DataError(problem);
  for (const std::string& heading : headings) warn(monitor, "{}", heading);
}

}  // namespace firth
