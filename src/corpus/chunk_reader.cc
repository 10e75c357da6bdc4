#include "corpus/chunk_reader.h"

#include <unistd.h>

#include <algorithm>

#include "base/fail.h"
#include "io/lines.h"

namespace firth {

ChunkReader::ChunkReader(const InputPart& part, Tokenizer tokenizer)
    : files_(part.files), tokenizer_(tokenizer), borders_(part.whole_records ? "\n" : " \t\n") {
  for (const auto& [path, bytes] : files_) {
    if (!is_standard_stream(path) && access(path.c_str(), R_OK) != 0)
      fail_to("open", path.string());
    if (std::filesystem::is_directory(path)) {
      fail<FileError>("{} is a folder; name the files in it", path.string());
    }
    if (is_standard_stream(path) || !std::filesystem::is_regular_file(path))
      total_raw_bytes_.reset();
    if (total_raw_bytes_)
      *total_raw_bytes_ += bytes.within({0, std::filesystem::file_size(path)}).size();
  }
}

void ChunkReader::open_file() {
  const auto& [path, bytes] = files_[file_];
  input_.emplace(path).begin_text();
  raw_position_ = 0;
  in_part_ = false;
  at_border_ = bytes.first == 0 || input_->is_packed();
  if (!at_border_) input_->seek(bytes.first - 1);
}

// A part runs from the first border at or after its first byte to the first at or after its end.
// Gzip cannot be entered midway, so there every rank cuts the same chunks from the start, and takes
// those at whose start the unpacker stood within its bytes.
bool ChunkReader::next(Chunk& chunk) {
  while (file_ < files_.size()) {
    if (!input_) open_file();
    if (at_border_ && raw_position_ >= files_[file_].bytes.last) {
      close_file();
      continue;
    }
    if (at_border_) in_part_ = raw_position_ >= files_[file_].bytes.first;

    // A byte is always held back, so a file that has text cannot end just after a cut.
    const std::string_view text = input_->peek(kChunkBytes + 1);
    const std::size_t size = chunk_size(text);
    const bool last = size == text.size();
    chunk = {.text = std::move(chunk.text),
             .bytes = size,
             .file = file_,
             .position = input_->position()};
    chunk.text = text.substr(0, in_part_ ? size : 0);
    at_border_ = size > 0 && borders_.find(text[size - 1]) != std::string_view::npos;
    input_->skip(size);
    raw_position_ = input_->is_packed() ? input_->raw_bytes() : input_->position();
    if (last) close_file();
    if (chunk.text.empty()) continue;
    if (last && !chunk.text.ends_with('\n') && !chunk.text.ends_with('\r')) chunk.text += '\n';
    return true;
  }
  return false;
}

std::size_t ChunkReader::chunk_size(std::string_view text) const {
  const std::size_t size = text.size() <= kChunkBytes ? text.size() : find_cut(text);
  if (input_->is_packed()) return size;
  const Share bytes = files_[file_].bytes;
  const std::uint64_t goal = std::max(in_part_ ? bytes.last : bytes.first, input_->position() + 1);
  const std::size_t border =
      text.substr(0, size).find_first_of(borders_, goal - input_->position() - 1);
  return border == std::string_view::npos ? size : border + 1;
}

std::size_t ChunkReader::find_cut(std::string_view text) const {
  if (borders_ == "\n") {
    const std::size_t line_end = text.rfind('\n', kChunkBytes - 1);
    if (line_end != std::string_view::npos) return line_end + 1;
  }
  for (std::size_t cut = kChunkBytes; cut > 0; --cut) {
    if (is_space(text[cut - 1]) && !text.substr(cut - 1).starts_with("\r\n")) return cut;
  }
  // Text without spaces, such as Chinese: cut after a mark that no word contains.
  if (tokenizer_ == Tokenizer::kWords) {
    for (const std::string_view mark :
         {"。", "、", "!", "?", "/", "-", "\"", "|", "，", ",", ";"}) {
      const std::size_t at = text.substr(0, kChunkBytes).rfind(mark);
      if (at != std::string_view::npos) return at + mark.size();
    }
  }
  fail<DataError>("{} has more than {} bytes in a row without a space or a line break, from {}",
                  input_->name(), kChunkBytes, excerpt(text));
}

void ChunkReader::close_file() {
  if (!input_) return;
  if (auto source = describe_source(files_[file_].path, *input_)) sources_.push_back(*source);
  closed_raw_bytes_ += input_->raw_bytes();
  input_.reset();
  ++file_;
}

std::optional<double> ChunkReader::fraction() const {
  if (!total_raw_bytes_ || *total_raw_bytes_ == 0) return std::nullopt;
  const std::uint64_t read = closed_raw_bytes_ + (input_ ? input_->raw_bytes() : 0);
  return std::min(1.0, static_cast<double>(read) / static_cast<double>(*total_raw_bytes_));
}

std::vector<Source> ChunkReader::finish() {
  close_file();
  return std::move(sources_);
}

}  // namespace firth
