#include "io/lines.h"

#include <algorithm>

#include "base/fail.h"
#include "text/word_breaker.h"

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

std::string_view take_word(std::string_view& text) {
  const char* const start = std::ranges::find_if_not(text, is_space);
  const std::string_view word(start, std::find_if(start, text.end(), is_space));
  text = {word.end(), text.end()};
  return word;
}

std::vector<std::string_view> split_spaces(std::string_view line) {
  std::vector<std::string_view> words;
  for (std::string_view word; !(word = take_word(line)).empty();) words.push_back(word);
  return words;
}

std::optional<std::string_view> Lines::next() {
  ++input_.line;
  for (std::size_t wanted = 4096; wanted <= limit_; wanted *= 4) {
    const std::string_view text = input_.peek(wanted + 1);  // One more, to see the LF of a CRLF.
    if (text.empty()) return std::nullopt;
    const char* const end = std::ranges::find_if(text, is_line_break);
    const auto length = static_cast<std::size_t>(end - text.begin());
    if (length >= wanted) continue;
    input_.skip(std::min(text.size(), length + (text.substr(length).starts_with("\r\n") ? 2 : 1)));
    return text.substr(0, length);
  }
  fail<DataError>("{}: the line is longer than the limit of {} bytes", place(), limit_);
}

void for_each_line(const Path& path, const Monitor& monitor,
                   const std::function<void(std::string_view, const Input&)>& visit) {
  Input input(path);
  input.begin_text();
  Lines lines(input);
  for (bool decodable = true; const auto line = lines.next();) {
    if (decodable && !is_ascii(*line) && !is_utf8(*line)) {
      decodable = false;
      warn(monitor, "{} is not UTF-8, so its words may match none; save the file as UTF-8",
           input.place());
    }
    visit(*line, input);
  }
}

void read_entries(const Path& path, std::string_view expected, const Monitor& monitor,
                  const std::function<bool(const Fields&)>& take, bool words_first) {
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
      fmt::format("{} is empty: expected {} on each line", path.string(), expected);
  for_each_line(path, monitor, [&](std::string_view line, const Input& input) {
    if (line.find_first_not_of(" \t;,\"") == std::string_view::npos) return;
    if (taken(line)) {
      any_entry = true;
    } else if (!line.starts_with('#')) {
      problem = fmt::format("{}: expected {}, not {}", input.place(), expected, excerpt(line));
      if (any_entry || headings.size() == kMaxHeadingLines) throw DataError(problem);
      headings.push_back(fmt::format("{}: took {} for a heading", input.place(), excerpt(line)));
    }
  });
  if (!any_entry) throw DataError(problem);
  for (const std::string& heading : headings) warn(monitor, "{}", heading);
}

}  // namespace firth
