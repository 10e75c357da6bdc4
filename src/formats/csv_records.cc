#include "formats/csv_records.h"

#include <algorithm>
#include <utility>

#include "base/parse.h"

namespace firth {
namespace {

// Whether the first line has a word above a column of numbers.
bool has_word_above_numbers(std::span<const std::string> lines, const CsvDialect& dialect) {
  constexpr std::size_t kMostColumns = 20;
  const CsvRow first(lines[0], dialect);
  for (std::size_t i = 0; i < std::min(first.size(), kMostColumns) && lines.size() > 1; ++i) {
    const auto has_number = [&](const std::string& line) {
      return parse_number<double>(CsvRow(line, dialect)[i]).has_value();
    };
    if (!first[i].empty() && !has_number(lines[0]) &&
        std::ranges::all_of(lines.subspan(1), has_number))
      return true;
  }
  return false;
}

}  // namespace

CsvRecords::CsvRecords(Input& input, Range bytes, std::span<const Column> wanted,
                       TableFormat format, InputWarnings& warnings)
    : reader_(input), format_(std::move(format)), dialect_{format_.separator, format_.quoting} {
  const std::vector<std::string> lines = reader_.preview();
  if (lines.empty()) fail<DataError>("{} is empty", input.name());
  const bool by_number =
      std::ranges::any_of(wanted, [](const Column& column) { return column.number() > 0; });
  InputWarnings repeated;  // The rank with the file's start gives these.
  const std::size_t above =
      format_.header.value_or(!by_number)
          ? find_header(lines, wanted)
          : number_columns(lines, wanted, bytes.first == 0 ? warnings : repeated);
  for (std::size_t i = 0; i < wanted.size() && format_.separator == " "; ++i) {
    if (wanted[i].is_text && positions_[i] == std::ranges::max(positions_) &&
        (header_.size() == 0 || positions_[i] == width_ - 1))
      rest_column_ = positions_[i];
  }
  if (rest_column_) width_ = *rest_column_;
  if (above > 0) raw_header_ = lines[above - 1];
  reader_.start(above, dialect_, bytes);
}

CsvRecords::CsvRecords(const CsvRecords& whole, Input& piece)
    : reader_(piece, whole.dialect_),
      header_(whole.header_),
      width_(whole.width_),
      rest_column_(whole.rest_column_) {}

std::size_t CsvRecords::find_header(std::span<const std::string> lines,
                                    std::span<const Column> wanted) {
  std::vector<std::string> separators = {",", "\t", ";", "|", " "};
  if (!format_.separator.empty()) separators = {format_.separator};
  // The first line with the most of the columns, under the separator that gives it the most cells.
  std::size_t best = 0;
  std::ptrdiff_t most = -1;
  for (std::size_t line = 0; line < lines.size(); ++line) {
    for (const std::string& separator : separators) {
      const bool as_r_writes = lines[line].find(R"(" ")") != std::string::npos;
      if (separator == " " && format_.separator.empty() && !as_r_writes) continue;
      const CsvRow row(lines[line], {separator, format_.quoting});
      const std::vector<std::string> names = row.strings();
      const auto found = std::ranges::count_if(wanted, [&](const Column& column) {
        return column.needed && !column.number() && !column.matches(names).empty();
      });
      if (found > most || (found == most && line == best && row.size() > header_.size()))
        std::tie(best, dialect_.separator, most, header_) = std::tie(line, separator, found, row);
    }
  }
  // R quotes every name and every text. Its write.table has no name above its rows' numbers.
  if (lines[best].starts_with('"') && lines[best].ends_with('"')) {
    const std::string_view below = best + 1 < lines.size() ? lines[best + 1] : std::string_view();
    const CsvRow row(below, dialect_);
    if (below.starts_with('"') && parse_integer(row[0]) && row.filled() == header_.size() + 1)
      header_ = CsvRow(R"("")" + dialect_.separator + lines[best], dialect_);
    dialect_.na_is_empty = true;
  }
  width_ = header_.filled();
  names_ = header_.strings();
  std::string remedy = ", or its number if there is no header";
  if (header_.size() == 1) remedy += advice("; if this line has several cells, give --separator");
  if (wanted[0].is_text) remedy += advice("; for plain text, see --input-format");
  positions_ = choose_columns(names_, wanted, reader_.place_of_line(best), remedy);
  return best + 1;
}

std::size_t CsvRecords::number_columns(std::span<const std::string> lines,
                                       std::span<const Column> wanted, InputWarnings& warnings) {
  const std::string& name = reader_.input().name();
  for (const Column& column : wanted) {
    std::optional<std::size_t> number = column.number();
    if (column.asked.empty() && column.needed && format_.header) number = positions_.size() + 1;
    if (!number && (column.needed || !column.asked.empty())) {
      fail<OptionError>("--{} must be a number for a table without a header; see --header",
                        column.flag);
    }
    if (number > kMaxCells) fail<OptionError>("--{} is past the last column", column.flag);
    positions_.push_back(number ? std::optional(*number - 1) : std::nullopt);
    width_ = std::max(width_, number.value_or(0));
  }
  if (format_.separator.empty()) {
    dialect_.separator = separator_of(lines[0]);
    if (dialect_.separator == " " && wanted[0].is_text) {
      if (width_ == 1) dialect_.separator = "\t";  // The table has one column.
      check_spaces(lines, width_);
    }
  }
  const CsvRow first(lines[0], dialect_);
  if (first.size() < width_ && format_.separator != " ") {
    fail<DataError>(
        "{}: there is no column {} in {}; say what separates the cells with --separator",
        reader_.place_of_line(0), width_, excerpt(lines[0]));
  }
  for (std::size_t i = 1; i <= width_; ++i) names_.push_back(std::to_string(i));
  width_ = std::max(width_, first.filled());
  if (format_.header) return 0;

  bool has_usual_names = true;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (!wanted[i].needed || wanted[i].usual.empty()) continue;
    has_usual_names &= Column{.usual = wanted[i].usual}.could_be(first[positions_[i].value()]);
  }
  if (has_usual_names) {
    warnings.note(advice("took {} for a header; see --header", excerpt(lines[0])), name);
    header_ = first;
    return 1;
  }
  if (has_word_above_numbers(lines, dialect_)) {
    warnings.note(
        advice("took {} for a row; if it is a header, give --header yes", excerpt(lines[0])), name);
  }
  return 0;
}

// Spaces can separate a text from other cells only if the text is in quotes, or is one word.
void CsvRecords::check_spaces(std::span<const std::string> lines, std::size_t width) const {
  const CsvRow first(lines[0], dialect_);
  if (dialect_.separator != " " || first.filled() == width ||
      lines[0].find('"') != std::string::npos)
    return;
  fail<DataError>(
      "{}: no tab, semicolon or comma separates the cells of {}; give --separator, which may be "
      "space",
      reader_.place_of_line(0), excerpt(lines[0]));
}

bool CsvRecords::next() {
  while (reader_.next()) {
    const CsvRow& row = reader_.row();
    if (row == header_) continue;  // Of a file that was joined on.
    if (row.filled() == 0 && width_ > 1) continue;
    if (row.size() >= width_ && (rest_column_ || row.filled() <= std::max(width_, header_.size())))
      return true;
    fail<DataError>(
        "{}: expected {} cells, not {}; a cell with a separator or a line break needs quotes; see "
        "--separator and --quoting",
        reader_.input().place(), width_, row.size());
  }
  return false;
}

Cell CsvRecords::cell(std::size_t column) {
  const CsvRow& row = reader_.row();
  if (column != rest_column_) return row[column];
  rest_ = row[column];
  for (std::size_t i = column + 1; i < row.size(); ++i) (rest_ += ' ') += row[i];
  return std::string_view(rest_);
}

}  // namespace firth
