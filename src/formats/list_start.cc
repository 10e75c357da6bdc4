#include "formats/list_start.h"

#include <algorithm>

namespace firth {

bool is_comment(std::string_view line) {
  return line.find_first_of("#%") == 0 && (line.size() == 1 || line.find_first_of(" \t#%", 1) == 1);
}

CsvDialect dialect_of_rows(std::span<const std::string> lines, std::span<const std::size_t> rows,
                           const TableFormat& format) {
  if (!format.separator.empty()) return {format.separator, format.quoting};
  std::string all = rows.empty() ? " " : "";
  for (const std::size_t row : rows) all.insert(0, 1, separator_of(lines[row]));
  const auto votes = [&](char each) { return std::ranges::count(all, each); };
  return {std::string(1, std::ranges::max(all, {}, votes)), format.quoting};
}

std::size_t rows_above_numbers(std::span<const std::size_t> rows,
                               const std::function<bool(std::size_t row)>& is_numbers) {
  std::size_t first = rows.size();
  while (first > 0 && is_numbers(rows[first - 1])) --first;
  return first > 5 || rows.size() < first + 3 ? 0 : first;
}

void note_headings(std::span<const std::string> lines, std::span<const std::size_t> rows,
                   const OpenFile& file, InputWarnings& warnings) {
  if (file.file().bytes.first > 0) return;
  for (const std::size_t row : rows)
    warnings.note(advice("took {} for a heading; see --header", excerpt(lines[row])), file.name());
}

}  // namespace firth
