#include "formats/table_writer.h"

#include "base/fail.h"
#include "base/hash.h"
#include "formats/csv_writer.h"
#include "text/word_breaker.h"

namespace firth {
namespace {

constexpr std::size_t kRowGroupBytes = std::size_t{1} << 26;

}  // namespace

TableWriter::TableWriter(Output& output, std::vector<ColumnBuffer> columns)
    : output_(output), columns_(std::move(columns)) {
  const std::string& name = output.file().name();
  const std::string type = type_by_name(name);
  if (type == "json" || type == "jsonl" || type == "ndjson" || type == "npy")
    fail<OptionError>("cannot write {}: this table is written as .csv, .tsv or .parquet", name);
  if (output.take_parquet_promise()) {
    parquet_ = create_parquet(name, columns_, [&output](auto bytes) { output.write(bytes); });
    return;
  }
  if (type == "tsv") separator_ = '\t';
  for (const ColumnBuffer& column : columns_) add_bytes(csv_cell(column.name));
}

void TableWriter::add_bytes(std::string_view bytes) {
  const bool ends_row = column_ + 1 == columns_.size();
  if (parquet_) {
    columns_[column_].data += bytes;
    bytes_ += bytes.size() + 1;
    rows_ += ends_row ? 1 : 0;
    if (ends_row && bytes_ >= kRowGroupBytes) write_row_group();
  } else {
    output_.write(bytes);
    output_.write({ends_row ? "\n" : &separator_, 1});
  }
  column_ = ends_row ? 0 : column_ + 1;
}

void TableWriter::add_text(std::string_view text) {
  if (!parquet_) {
    add_bytes(csv_id(text));
    return;
  }
  if (!is_ascii(text) && !is_utf8(text))
    fail<DataError>("Parquet cannot hold {}, which is not UTF-8; write CSV instead", excerpt(text));
  ColumnBuffer& column = columns_[column_];
  column.offsets.push_back(static_cast<std::int32_t>(column.data.size() + text.size()));
  add_bytes(text);
}

void TableWriter::add_integer(std::int64_t number) {
  parquet_ ? add_bytes(bytes_of(std::span(&number, 1))) : add_bytes(fmt::to_string(number));
}

void TableWriter::add_boolean(bool truth) {
  if (!parquet_) {
    add_bytes(truth ? "1" : "0");
    return;
  }
  std::string& bits = columns_[column_].data;
  bits.resize(rows_ / 8 + 1);
  bits.back() = static_cast<char>(bits.back() | (truth ? 1 << rows_ % 8 : 0));
  add_bytes("");
}

void TableWriter::add_float(float number, std::optional<int> decimals) {
  if (parquet_) {
    add_bytes(bytes_of(std::span(&number, 1)));
  } else if (decimals) {
    add_bytes(fmt::format("{:.{}f}", number, *decimals));
  } else {
    std::array<char, 32> digits;
    add_bytes({digits.begin(), std::to_chars(digits.begin(), digits.end(), number).ptr});
  }
}

void TableWriter::write_row_group() {
  parquet_->write_row_group(columns_, rows_);
  for (ColumnBuffer& column : columns_) {
    column.data.clear();
    column.offsets.resize(1);
  }
  rows_ = bytes_ = 0;
}

void TableWriter::finish() {
  if (!parquet_) return;
  if (rows_ > 0) write_row_group();
  parquet_->finish();
}

void write_results(const ResultTable& results, Output& output) {
  const auto& columns = results.columns();
  using enum TableWriter::Type;
  std::vector<ColumnBuffer> heads;
  heads.reserve(columns.size());
  for (const ResultTable::Column& column : columns)
    heads.push_back(
        {column.name, std::array{kText, kInteger, kFloat, kBoolean}[column.cells.index()]});
  TableWriter table(output, std::move(heads));
  const std::size_t rows =
      columns.empty() ? 0 : std::visit([](auto& cells) { return cells.size(); }, columns[0].cells);
  for (std::size_t row = 0; row < rows; ++row) {
    const auto add_cell = [&]<class T>(const std::vector<T>& cells) {
      if constexpr (std::is_same_v<T, std::string>) table.add_text(cells[row]);
      if constexpr (std::is_same_v<T, std::int64_t>) table.add_integer(cells[row]);
      if constexpr (std::is_same_v<T, float>) table.add_float(cells[row]);
      if constexpr (std::is_same_v<T, bool>) table.add_boolean(cells[row]);
    };
    for (const ResultTable::Column& column : columns) std::visit(add_cell, column.cells);
  }
  table.finish();
}

}  // namespace firth
