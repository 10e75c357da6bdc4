#include "formats/open_file.h"

#include "formats/parquet_records.h"
#include "io/lent_file.h"

namespace firth {

OpenFile::OpenFile(const InputFile& file) : file_(file) {
  if (file.storage == Storage::kText) {
    text_.emplace(file.path);
  } else if (file.storage == Storage::kMemory) {
    records_ = LentFile::take_records(file.path);
  } else {
    auto parquet = std::make_unique<ParquetRecords>(file.path, file.bytes);
    row_ = first_row_ = parquet->first_row();
    raw_bytes_per_row_ = parquet->bytes_per_row();
    records_ = std::move(parquet);
  }
}

std::string OpenFile::place() const {
  return text_ ? text_->place() : fmt::format("{}, row {}", name(), row_);
}

std::uint64_t OpenFile::raw_bytes() const {
  if (text_) return text_->raw_bytes();
  return static_cast<std::uint64_t>(raw_bytes_per_row_ * static_cast<double>(row_ - first_row_));
}

void OpenFile::add_stamp_to(std::vector<InputStamp>& stamps) const {
  if (text_) add_stamp(stamps, file_.path, *text_);
  if (file_.storage != Storage::kParquet) return;
  // Only some columns were read. The footer stands for them, with each one's sizes and statistics.
  constexpr std::uint64_t kFooterBytes = 1 << 20;
  Input footer(file_.path);
  footer.seek(std::max(kFooterBytes, std::filesystem::file_size(file_.path)) - kFooterBytes);
  footer.peek(kFooterBytes);
  add_stamp(stamps, file_.path, footer);
}

}  // namespace firth
