// The columns that a job wants of one input, whatever its format. It notes in the account which
// columns it chose, and which rows were dropped.
#pragma once

#include "firth/account.h"
#include "formats/cell.h"
#include "formats/columns.h"
#include "formats/csv_reader.h"
#include "formats/delimited_source.h"

namespace firth {

// Where a reader reports. Both must outlive it.
struct ReadLog {
  InputWarnings& warnings;
  Account& account;
};

class Table {
 public:
  // A text file must already give text. The file must outlive the table.
  Table(OpenFile& file, std::vector<Column> columns, const TableFormat& format, ReadLog log);
  // For a reader that has found the columns itself. `source` is null for the file's own records.
  Table(OpenFile& file, std::vector<Column> columns, std::unique_ptr<RecordSource> source,
        Positions positions, ReadLog log);
  // The next `rows` of `whole`, which report to another log.
  Table(const Table& whole, std::size_t rows, ReadLog log);
  // A piece of `whole`, with the source that reads it.
  Table(const Table& whole, OpenFile& piece, std::unique_ptr<DelimitedSource> source, ReadLog log);

  bool next();
  bool is_exhausted() const { return exhausted_; }  // Whether `next` has met the source's end.
  // For JSON, whether any of the first records has it.
  bool has(std::size_t column) const { return found_[column]; }
  bool are_one_column(std::size_t first, std::size_t second) const {
    return has(first) && has(second) && names_[*positions_[first]] == names_[*positions_[second]];
  }
  // Missing if there is no such column. These two are valid until the next row.
  const Cell& cell(std::size_t column) const { return cells_[column]; }
  std::string_view text(std::size_t column) { return text_of(cells_[column], buffers_[column]); }

  // If the cell is missing, counts the row as dropped, and the caller must skip it.
  bool drops_row_without(std::size_t column);

  // The row and the header as a text file has them. Empty for typed records.
  std::string_view raw() const;
  std::string_view raw_header() const;

  bool is_json() const { return is_json_; }
  const OpenFile& file() const { return file_; }
  // Null unless the table is delimited text.
  DelimitedSource* delimited() const { return dynamic_cast<DelimitedSource*>(source_); }

 private:
  Table(const Table& whole, OpenFile& file, ReadLog log);
  void start();

  OpenFile& file_;
  std::vector<Column> columns_;
  ReadLog log_;
  std::unique_ptr<RecordSource> own_source_;
  RecordSource* source_ = nullptr;
  Positions positions_;
  std::vector<std::string> names_;  // Of all the source's columns.
  bool is_json_ = false;
  std::vector<bool> found_;
  std::vector<Cell> cells_;
  std::vector<std::string> buffers_;
  std::size_t rows_left_ = -1;
  bool exhausted_ = false;
};

// The text as a key: in NFC, and within the limit. `role` is such as "item".
std::string checked_key(std::string_view text, std::string_view role, const OpenFile& file);

}  // namespace firth
