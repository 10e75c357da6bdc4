#include "io/table.h"

#include <algorithm>

#include "base/fail.h"
#include "base/parse.h"

namespace firth {
namespace {

std::optional<std::size_t> column_number(const Column& column) {
  const auto number = parse_number<std::size_t>(column.asked);
  return number > 0 ? number : std::nullopt;
}

// A cell that is spelled exactly as asked goes before those that only resemble it.
std::vector<std::size_t> matches(const Cells& header, const Column& column) {
  std::vector<std::size_t> found;
  for (std::size_t i = 0; i < header.size(); ++i) {
    if (!column.asked.empty() && header[i] == column.asked) return {i};
    const std::string name = column_name(header[i]);
    const auto is_usual = [&](std::string_view usual) {
      return name == usual || name == std::string(usual) + "id";
    };
    if (column.asked.empty() ? std::ranges::any_of(column.usual, is_usual)
                             : !name.empty() && name == column_name(column.asked))
      found.push_back(i);
  }
  return found;
}

}  // namespace

Table::Table(const Path& path, const std::vector<Column>& columns) : reader_(path) {
  if (std::ranges::any_of(columns, [](auto& column) { return column_number(column) > 0; })) {
    start_without_header(columns);
  } else {
    start_at_header(columns);
  }
}

void Table::start_at_header(const std::vector<Column>& columns) {
  const std::vector<std::string> lines = reader_.preview();
  if (lines.empty()) fail<DataError>("{} is empty", reader_.input().name());
  // The first line with the most of the columns, under the separator that gives it the most cells.
  std::size_t best_line = 0;
  char best_separator = ',';
  std::ptrdiff_t most = -1;
  for (std::size_t line = 0; line < lines.size(); ++line) {
    for (const char separator : {',', '\t', ';', '|'}) {
      const Cells cells(lines[line], separator);
      const auto found = std::ranges::count_if(columns, [&](const Column& column) {
        return column.needed && !matches(cells, column).empty();
      });
      if (found > most || (found == most && line == best_line && cells.size() > header_.size()))
        std::tie(best_line, best_separator, most, header_) =
            std::tie(line, separator, found, cells);
    }
  }
  reader_.start(best_line + 1, best_separator);
  width_ = header_.filled();
  for (const Column& column : columns) {
    const std::vector<std::size_t> found = matches(header_, column);
    if (found.size() > 1) {
      fail<DataError>("{}: both {} and {} could be meant; choose with --{}", reader_.place(),
                      excerpt(header_[found[0]]), excerpt(header_[found[1]]), column.flag);
    }
    if (found.empty() && (column.needed || !column.asked.empty())) {
      fail<DataError>(
          "{}: no column {} in {}; give --{} its name, or its number if there is no header",
          reader_.place(), excerpt(column.asked.empty() ? column.usual.at(0) : column.asked),
          excerpt(lines[best_line]), column.flag);
    }
    positions_.push_back(found.empty() ? std::nullopt : std::optional(found[0]));
  }
}

void Table::start_without_header(const std::vector<Column>& columns) {
  std::size_t needed = 0;
  for (const Column& column : columns) {
    const auto number = column_number(column);
    if (!number && (column.needed || !column.asked.empty()))
      fail<OptionError>("--{} must be a number too, for a table without a header", column.flag);
    positions_.push_back(number ? std::optional(*number - 1) : std::nullopt);
    needed = std::max(needed, number.value_or(0));
  }
  const std::vector<std::string> lines = reader_.preview();
  if (lines.empty()) fail<DataError>("{} is empty", reader_.input().name());
  reader_.start(0, separator_of(lines[0]));
  width_ = std::max(needed, Cells(lines[0], reader_.separator()).filled());
}

bool Table::next() {
  while (reader_.next()) {
    const Cells& cells = reader_.cells();
    if (cells == header_) continue;  // Of a file that was joined on.
    if (cells.filled() == 0 && width_ > 1) continue;
    if (cells.size() >= width_ && cells.filled() <= std::max(width_, header_.size())) return true;
    fail<DataError>(
        "{}: expected {} cells, not {}; a cell with a separator or a line break needs quotes",
        reader_.place(), width_, cells.size());
  }
  return false;
}

}  // namespace firth
