// Reading a delimited file row by row. CSV libraries either refuse the stray quotes that unquoted
// TSV files are full of, or let one swallow the rows after it, so the splitting is done here.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/range.h"
#include "io/input.h"

namespace firth {

inline constexpr std::size_t kMaxCells = std::size_t{1} << 23;  // Splitting stops just past them.

// What a user has said about how a file is written. Whatever is unset is worked out from the file.
struct TableFormat {
  std::string encoding;
  std::string separator;
  std::optional<bool> header;
  Quoting quoting = Quoting::kDouble;
  bool items_on_lines = false;  // As `put_list_items_on_lines`.
  bool keeps_raw = false;       // `Table::raw` will be called.
};

// The separator that --separator stands for.
std::string unescaped_separator(const std::string& text);

template <class Options>
TableFormat table_format(const Options& options) {
  return {options.encoding, unescaped_separator(options.separator), options.header,
          options.quoting.value_or(Quoting::kDouble)};
}

struct CsvDialect {
  std::string separator;  // " " stands for any run of spaces and tabs.
  Quoting quoting = Quoting::kDouble;
  bool na_is_empty = false;  // An unquoted NA is how R writes a missing value.
};

// One row. Spaces around a cell are not part of it unless they are within its quotes.
class CsvRow {
 public:
  CsvRow() = default;
  CsvRow(std::string_view line, const CsvDialect& dialect) { split(line, dialect, true); }
  CsvRow(std::string_view line, char separator) : CsvRow(line, {std::string(1, separator)}) {}

  // Up to the last one that is not empty.
  std::size_t filled() const;
  std::size_t size() const { return ends_.size(); }
  // Empty past the last.
  std::string_view operator[](std::size_t i) const;
  std::vector<std::string> strings() const;
  bool operator==(const CsvRow&) const = default;

  void clear();
  void add(std::string_view cell);
  void extend(std::string_view more);  // The last cell.

  struct Extent {
    std::size_t bytes;  // With the line break.
    std::size_t lines;
    bool well_quoted;
  };
  // Takes the row at the start of `text`. None if it may go on past `text`, which is not `all`.
  std::optional<Extent> split(std::string_view text, const CsvDialect& dialect, bool all);

 private:
  std::size_t take_quoted(std::string_view text, std::size_t at, Quoting quoting);

  std::string bytes_;
  std::vector<std::uint32_t> ends_;
};

// A name as a header's cell is compared with it: without letter case, spaces or punctuation.
std::string column_name(std::string_view cell);

// For files that need no header: the first of tab, semicolon and comma that splits `line`, or ' '.
char separator_of(std::string_view line);

// Whether these bytes of a file can be read apart from the rest: it is plain text, and no line that
// begins among them leaves a quote open.
bool has_only_whole_lines(Input& input, Range bytes);

class CsvReader {
 public:
  // The input gives text, and must outlive the reader.
  explicit CsvReader(Input& input) : input_(input) {}
  // For a piece that `take_rows` gave.
  CsvReader(Input& piece, CsvDialect dialect)
      : input_(piece), dialect_(std::move(dialect)), lines_read_(piece.line) {}

  // The first lines that are not empty, for finding the header and the separator.
  std::vector<std::string> preview();
  std::string place_of_line(std::size_t previewed) const;
  // Moves past that many of those lines. Only the rows that begin within `bytes` are then read.
  void start(std::size_t lines, CsvDialect dialect, Range bytes);

  // Passes over empty rows, and over lines whose first word is one of the comment marks. A line
  // that is just "" is a row: that is how a table of one column holds an empty cell.
  bool next(std::string_view comment_marks = "");
  // Takes up to `bytes` of whole rows, for another reader to split. It stops before any row that
  // only `next` can judge, such as a faulty one or the last, and so may take none.
  InputPiece take_rows(std::size_t bytes, std::string_view comment_marks = "");
  const CsvRow& row() const { return row_; }
  std::string_view raw() const { return raw_; }  // The row's bytes, with its line break.
  const CsvDialect& dialect() const { return dialect_; }
  const Input& input() const { return input_; }

 private:
  struct Mark {
    std::size_t bytes = 0;
    std::uint64_t lines = 0;
  };

  Input& input_;
  std::vector<Mark> previewed_ = {{}};  // The start of the file, and the end of each of the lines.
  CsvDialect dialect_;
  std::uint64_t end_ = -1;
  CsvRow row_;
  std::string_view raw_;
  std::uint64_t lines_read_ = 0;
};

}  // namespace firth
