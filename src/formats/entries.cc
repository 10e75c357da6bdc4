#include "formats/entries.h"

#include <algorithm>

#include "base/fail.h"
#include "formats/csv_reader.h"

namespace firth {
namespace {

constexpr std::size_t kMaxHeadingLines = 5;

// Without the empty cells at the row's ends.
Fields split_fields(std::string_view line, char separator) {
  const CsvRow row(line, separator);
  Fields fields;
  for (std::size_t i = 0, filled = row.filled(); i < filled; ++i) {
    if (!fields.empty() || !row[i].empty()) fields.emplace_back(row[i]);
  }
  return fields;
}

}  // namespace

void read_entries(const Path& path, std::string_view expected, const Monitor& monitor,
                  const std::function<bool(const Fields&)>& take, bool words_first) {
  const auto taken = [&](std::string_view line) {
    const auto words = split_spaces(line);
    const auto as_words = [&] { return take(Fields(words.begin(), words.end())); };
    const auto as_cells = [&] {
      return std::ranges::any_of(std::string_view("\t;, "), [&](char separator) {
        const Fields row = split_fields(line, separator);
        return std::ranges::none_of(row, &std::string::empty) && take(row);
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
      if (any_entry || headings.size() == kMaxHeadingLines) fail<DataError>("{}", problem);
      headings.push_back(fmt::format("{}: took {} for a heading", input.place(), excerpt(line)));
    }
  });
  if (!any_entry) fail<DataError>("{}", problem);
  for (const std::string& heading : headings) warn(monitor, "{}", heading);
}

}  // namespace firth
