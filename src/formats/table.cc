#include "formats/table.h"

#include <algorithm>
#include <utility>

#include "base/fail.h"
#include "base/parse.h"

namespace firth {
namespace {

std::optional<std::size_t> column_number(const Column& column) {
  const auto number = parse_number<std::size_t>(column.asked);
  return number > 0 ? number : std::nullopt;
}

bool fits(const std::string& name, const Column& column) {
  if (!column.asked.empty()) return !name.empty() && name == column_name(column.asked);
  return std::ranges::any_of(column.usual, [&](std::string_view usual) {
    return name.starts_with(usual) &&
           (name.size() == usual.size() || name.substr(usual.size()) == "id");
  });
}

// A cell that is spelled exactly as asked goes before those that only resemble it.
std::vector<std::size_t> matches(const CsvRow& header, const Column& column) {
  std::vector<std::size_t> exact;
  std::vector<std::size_t> alike;
  for (std::size_t i = 0; i < header.size(); ++i) {
    if (!column.asked.empty() && header[i] == column.asked) {
      exact.push_back(i);
    } else if (fits(column_name(header[i]), column)) {
      alike.push_back(i);
    }
  }
  return exact.empty() ? alike : exact;
}

// The place is named only in an error, since JSON does this for every record.
template <class Place>
std::optional<std::size_t> position_of(const Column& column, const CsvRow& header, Place place) {
  const std::vector<std::size_t> found = matches(header, column);
  if (found.size() > 1) {
    fail<DataError>("{}: both {} and {} could be meant; choose with --{}", place(),
                    excerpt(header[found[0]]), excerpt(header[found[1]]), column.flag);
  }
  return found.empty() ? std::nullopt : std::optional(found[0]);
}

void check_optional(const Column& column, std::string_view place, std::string_view header,
                    std::string_view other_remedies) {
  if (!column.needed && column.asked.empty()) return;
  fail<DataError>("{}: no column {} in {}; give --{} its name{}", place,
                  excerpt(column.asked.empty() ? column.usual.at(0) : column.asked),
                  excerpt(header), column.flag, other_remedies);
}

}  // namespace

Positions choose_columns(const CsvRow& names, std::span<const Column> columns,
                         std::string_view place) {
  std::string header;
  for (std::size_t i = 0; i < names.size(); ++i) header.append(i > 0 ? ", " : "") += names[i];
  Positions positions;
  for (const Column& column : columns) {
    positions.push_back(position_of(column, names, [&] { return place; }));
    if (!positions.back()) check_optional(column, place, header, "");
  }
  return positions;
}

Table::Table(Input& input, std::vector<Column> columns)
    : input_(input), columns_(std::move(columns)), positions_(columns_.size()), reader_(input) {
  if (looks_like_json(input.peek(4096))) {
    start_json();
  } else if (std::ranges::any_of(columns_,
                                 [](auto& column) { return column_number(column) > 0; })) {
    start_without_header();
  } else {
    start_at_header();
  }
}

void Table::start_json() {
  const std::string start(input_.peek(64));
  json_.emplace(input_, [this](std::string_view field) {
    const std::string name = column_name(field);
    return std::ranges::any_of(columns_, [&](const Column& column) {
      return field == column.asked || fits(name, column);
    });
  });
  json_->next();
  find_columns(json_->names());
  require_columns(start);
}

void Table::start_at_header() {
  const std::vector<std::string> lines = reader_.preview();
  if (lines.empty()) fail<DataError>("{} is empty", input_.name());
  // The first line with the most of the columns, under the separator that gives it the most cells.
  std::size_t best_line = 0;
  char best_separator = ',';
  std::ptrdiff_t most = -1;
  for (std::size_t line = 0; line < lines.size(); ++line) {
    for (const char separator : {',', '\t', ';', '|', ' '}) {
      if (separator == ' ' && lines[line].find(R"(" ")") == std::string::npos) continue;
      const CsvRow row(lines[line], separator);
      const auto found = std::ranges::count_if(columns_, [&](const Column& column) {
        return column.needed && !matches(row, column).empty();
      });
      if (found > most || (found == most && line == best_line && row.size() > header_.size()))
        std::tie(best_line, best_separator, most, header_) = std::tie(line, separator, found, row);
    }
  }
  reader_.start(best_line + 1, best_separator);
  // R quotes every name and every text. Its write.table has no name above its rows' numbers.
  if (lines[best_line].starts_with('"') && lines[best_line].ends_with('"')) {
    reader_.take_na_as_empty();
    const std::string_view first_row =
        best_line + 1 < lines.size() ? std::string_view(lines[best_line + 1]) : "";
    const CsvRow row(first_row, best_separator);
    if (first_row.starts_with('"') && parse_integer(row[0]) && row.filled() == header_.size() + 1)
      header_ = CsvRow(R"("")" + (best_separator + lines[best_line]), best_separator);
  }
  width_ = header_.filled();
  find_columns(header_);
  require_columns(lines[best_line]);
}

void Table::find_columns(const CsvRow& header) {
  for (std::size_t i = 0; i < columns_.size(); ++i)
    positions_[i] = position_of(columns_[i], header, [&] { return input_.place(); });
}

void Table::require_columns(std::string_view header) const {
  const std::string_view by_number = json_ ? "" : ", or its number if there is no header";
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    if (has(i)) continue;
    check_optional(columns_[i], input_.place(), header,
                   fmt::format("{}{}", by_number, columns_[i].other_remedy));
  }
}

void Table::start_without_header() {
  std::size_t needed = 0;
  positions_.clear();
  for (const Column& column : columns_) {
    const auto number = column_number(column);
    if (!number && (column.needed || !column.asked.empty()))
      fail<OptionError>("--{} must be a number too, for a table without a header", column.flag);
    positions_.push_back(number ? std::optional(*number - 1) : std::nullopt);
    needed = std::max(needed, number.value_or(0));
  }
  const std::vector<std::string> lines = reader_.preview();
  if (lines.empty()) fail<DataError>("{} is empty", input_.name());
  reader_.start(0, separator_of(lines[0]));
  width_ = std::max(needed, CsvRow(lines[0], reader_.separator()).filled());
}

bool Table::next() {
  if (!json_) return next_row();
  if (std::exchange(at_first_record_, false)) return true;
  if (!json_->next()) return false;
  find_columns(json_->names());
  return true;
}

std::string_view Table::operator[](std::size_t column) const {
  return has(column) ? (json_ ? json_->values() : reader_.row())[*positions_[column]] : "";
}

bool Table::next_row() {
  while (reader_.next()) {
    const CsvRow& row = reader_.row();
    if (row == header_) continue;  // Of a file that was joined on.
    if (row.filled() == 0 && width_ > 1) continue;
    if (row.size() >= width_ && row.filled() <= std::max(width_, header_.size())) return true;
    fail<DataError>(
        "{}: expected {} cells, not {}; a cell with a separator or a line break needs quotes",
        input_.place(), width_, row.size());
  }
  return false;
}

}  // namespace firth
