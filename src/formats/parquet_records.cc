#include "formats/parquet_records.h"

#include <array>
#include <fstream>
#include <numeric>

namespace firth {

bool is_parquet(const Path& path) {
  std::error_code absent;
  if (!std::filesystem::is_regular_file(path, absent)) return false;
  std::array<char, 5> start{};
  std::ifstream file(path, std::ios::binary);
  // Thrift's first tag follows the mark, which a text that begins with "PAR1" would not have.
  return file.read(start.data(), start.size()) &&
         std::string_view(start.data(), start.size()) == "PAR1\x15";
}

ParquetRecords::ParquetRecords(const Path& path, Range bytes) : reader_(open_parquet(path)) {
  const std::vector<std::uint64_t> sizes = reader_->rows_per_group();
  const std::uint64_t rows = std::max<std::uint64_t>(1, std::reduce(sizes.begin(), sizes.end()));
  const std::uint64_t file_bytes = std::filesystem::file_size(path);
  bytes_per_row_ = static_cast<double>(file_bytes) / static_cast<double>(rows);
  for (std::uint64_t rows_before = 0; const std::uint64_t size : sizes) {
    const auto offset = static_cast<std::uint64_t>(__uint128_t{rows_before} * file_bytes / rows);
    if (offset >= bytes.last) break;
    rows_before += size;
    ++groups_.last;
    if (offset < bytes.first) {
      groups_.first = groups_.last;
      first_row_ = rows_before;
    }
  }
}

void ParquetRecords::select(std::span<const std::size_t> columns) {
  selected_as_.resize(columns.back() + 1);
  for (std::size_t i = 0; i < columns.size(); ++i) selected_as_[columns[i]] = i;
  rows_ = reader_->read(groups_, columns);
}

}  // namespace firth
