// One input while it is being read: the bytes of a text file, or the typed records of a Parquet
// file or of a table in memory.
#pragma once

#include "firth/records.h"
#include "formats/input_files.h"
#include "formats/input_stamp.h"

namespace firth {

class OpenFile {
 public:
  // The argument must outlive this.
  explicit OpenFile(const InputFile& file);
  OpenFile(const OpenFile& whole, InputPiece piece)
      : file_(whole.file_), text_(std::in_place, whole.text_.value(), std::move(piece)) {}

  const InputFile& file() const { return file_; }
  // Exactly one of these two is null.
  Input* text() { return text_ ? &*text_ : nullptr; }
  RecordSource* records() { return records_.get(); }

  std::string name() const { return text_ ? text_->name() : file_.path.string(); }
  // Of the current record: its line in a text, or else its row. Both count from 1.
  std::uint64_t line() const { return text_ ? text_->line : row_; }
  std::string place() const;

  // Whoever reads `records` calls this for each, with the size of the cells that it took.
  void count_row(std::size_t bytes) {
    ++row_;
    cell_bytes_ += bytes;
  }

  // How far reading has come, and where this rank began, in bytes after decompression.
  std::uint64_t position() const { return text_ ? text_->position() : cell_bytes_; }
  std::uint64_t first_position() const { return text_ ? text_->raw_first() : 0; }
  // How much of the file on disk has been read. For Parquet it is an estimate.
  std::uint64_t raw_bytes() const;

  void add_stamp_to(std::vector<InputStamp>& stamps) const;

 private:
  const InputFile& file_;
  std::optional<Input> text_;
  std::unique_ptr<RecordSource> records_;
  std::uint64_t first_row_ = 0;
  std::uint64_t row_ = 0;
  std::uint64_t cell_bytes_ = 0;
  double raw_bytes_per_row_ = 0;
};

}  // namespace firth
