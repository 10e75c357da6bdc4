// A table of results, in the format that its file's name promises: Parquet, TSV, or else CSV.
#pragma once

#include "base/parquet_library.h"
#include "base/result_table.h"
#include "io/output.h"

namespace firth {

class TableWriter {
 public:
  using Type = ColumnBuffer::Type;

  // Only the columns' names and types count. The output must outlive the writer.
  TableWriter(Output& output, std::vector<ColumnBuffer> columns);

  // Cells are added row by row, each of its column's type. A row ends with its last cell.
  void add_text(std::string_view text);
  void add_integer(std::int64_t number);
  void add_boolean(bool truth);
  // As text, it has the fewest digits that read back exactly, or else this many decimals.
  void add_float(float number, std::optional<int> decimals = std::nullopt);

  // None for Parquet. With it, a caller can format whole lines itself, and write them to the
  // output.
  std::optional<char> separator() const {
    return parquet_ ? std::nullopt : std::optional(separator_);
  }

  // The caller then commits the output.
  void finish();

 private:
  void add_bytes(std::string_view bytes);
  void write_row_group();

  Output& output_;
  std::vector<ColumnBuffer> columns_;
  char separator_ = ',';
  std::unique_ptr<ParquetWriter> parquet_;
  std::size_t column_ = 0;
  std::size_t rows_ = 0;   // In the row group.
  std::size_t bytes_ = 0;  // Likewise.
};

// The caller then commits the output.
void write_results(const ResultTable& results, Output& output);

}  // namespace firth
