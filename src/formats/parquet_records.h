// The rows of a Parquet file that fall to one rank.
#pragma once

#include "base/parquet_library.h"
#include "formats/list_source.h"

namespace firth {

// By its first bytes. Only an ordinary file can be read as Parquet, whose index is at the end.
bool is_parquet(const Path& path);

class ParquetRecords final : public ListSource {
 public:
  // Takes the row groups that would begin within `bytes` if all rows had the same size, so ranges
  // that divide the file also divide its rows.
  ParquetRecords(const Path& path, Range bytes);

  std::uint64_t first_row() const { return first_row_; }
  double bytes_per_row() const { return bytes_per_row_; }

  std::vector<std::string> columns() const override { return reader_->columns(); }
  void select(std::span<const std::size_t> columns) override;
  void put_items_on_lines() override { put_list_items_on_lines(*rows_); }
  bool next() override { return rows_->next(); }
  Cell cell(std::size_t column) override { return rows_->cell(selected_as_[column]); }

 private:
  std::unique_ptr<ParquetReader> reader_;
  Range groups_;
  std::uint64_t first_row_ = 0;
  double bytes_per_row_ = 0;
  std::vector<std::size_t> selected_as_;
  std::unique_ptr<RecordSource> rows_;
};

}  // namespace firth
