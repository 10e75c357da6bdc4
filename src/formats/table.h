// The columns that a job wants of a table: CSV or TSV, whose header shows the separator and may
// have a title above it; or JSON Lines, whose fields are its columns.
#pragma once

#include "formats/csv_reader.h"
#include "formats/json_records.h"

namespace firth {

struct Column {
  std::string flag;   // That names it, without the dashes.
  std::string asked;  // A name; or a number from 1, for a table without a header; or empty.
  std::vector<std::string_view> usual;  // If none was asked for. Each may be followed by "id".
  bool needed = true;
  std::string_view other_remedy;  // If it is missing.
};

// Where each of the columns is among these names, as a `Table` would find it.
using Positions = std::vector<std::optional<std::size_t>>;
Positions choose_columns(const CsvRow& names, std::span<const Column> columns,
                         std::string_view place);

class Table {
 public:
  // The input gives text, and must outlive the table.
  Table(Input& input, std::vector<Column> columns);

  bool next();
  // JSON records may differ in this. The first one has every needed column.
  bool has(std::size_t column) const { return positions_[column].has_value(); }
  // Empty if there is no such column.
  std::string_view operator[](std::size_t column) const;

 private:
  void start_json();
  void start_at_header();
  void start_without_header();
  void find_columns(const CsvRow& header);
  void require_columns(std::string_view header) const;
  bool next_row();

  Input& input_;
  std::vector<Column> columns_;
  Positions positions_;

  std::optional<JsonRecords> json_;
  bool at_first_record_ = true;

  CsvReader reader_;
  CsvRow header_;
  std::size_t width_ = 0;
};

}  // namespace firth
