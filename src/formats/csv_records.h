// A delimited table as a source of records. The columns that the job needs show which line is the
// header, below any title, and the header shows the separator.
#pragma once

#include "formats/columns.h"
#include "formats/csv_reader.h"
#include "formats/delimited_source.h"
#include "formats/input_warnings.h"

namespace firth {

class CsvRecords final : public DelimitedSource {
 public:
  // The input gives text. Only the rows that begin within `bytes` are read.
  CsvRecords(Input& input, Range bytes, std::span<const Column> wanted, TableFormat format,
             InputWarnings& warnings);
  CsvRecords(const CsvRecords& whole, Input& piece);

  // Of the wanted columns.
  const Positions& positions() const { return positions_; }

  // Without a header, their numbers from 1.
  std::vector<std::string> columns() const override { return names_; }
  bool next() override;
  Cell cell(std::size_t column) override;
  InputPiece take_rows(std::size_t bytes) override { return reader_.take_rows(bytes); }
  std::unique_ptr<DelimitedSource> source_of(OpenFile& piece, bool /*in_turn*/) const override {
    return std::make_unique<CsvRecords>(*this, *piece.text());
  }

  std::string_view raw() const { return reader_.raw(); }
  const std::string& raw_header() const { return raw_header_; }  // Without its line break.

 private:
  // Each returns the number of previewed lines above the first row.
  std::size_t find_header(std::span<const std::string> lines, std::span<const Column> wanted);
  std::size_t number_columns(std::span<const std::string> lines, std::span<const Column> wanted,
                             InputWarnings& warnings);
  void check_spaces(std::span<const std::string> lines, std::size_t width) const;

  CsvReader reader_;
  TableFormat format_;
  CsvDialect dialect_;
  CsvRow header_;
  std::string raw_header_;
  std::vector<std::string> names_;
  Positions positions_;
  std::size_t width_ = 0;
  std::optional<std::size_t> rest_column_;  // A text that takes all the rest of its line.
  std::string rest_;
};

}  // namespace firth
