#include "corpus/chunk_reader.h"

#include <unistd.h>

#include <algorithm>

#include "base/fail.h"
#include "io/lines.h"

namespace firth {

ChunkReader::ChunkReader(std::span<const Path> paths, Tokenizer tokenizer)
    : paths_(paths), tokenizer_(tokenizer) {
  if (paths.empty()) fail<OptionError>("no input was named");
  for (const Path& path : paths) {
    if (!is_standard_stream(path) && access(path.c_str(), R_OK) != 0)
      fail_to("open", path.string());
    if (std::filesystem::is_directory(path)) {
      fail<FileError>("{} is a folder; name the files in it", path.string());
    }
    if (is_standard_stream(path) || !std::filesystem::is_regular_file(path))
      total_raw_bytes_.reset();
    if (total_raw_bytes_) *total_raw_bytes_ += std::filesystem::file_size(path);
  }
}

bool ChunkReader::next(Chunk& chunk) {
  while (file_ < paths_.size()) {
    if (!input_) input_.emplace(paths_[file_]).begin_text();
    // A byte is always held back, so a file that has text cannot end just after a cut.
    const std::string_view text = input_->peek(kChunkBytes + 1);
    const bool last = text.size() <= kChunkBytes;
    chunk.text = last ? text : text.substr(0, find_cut(text));
    chunk.file = file_;
    chunk.bytes = chunk.text.size();
    input_->skip(chunk.bytes);
    if (last) close_file();
    if (chunk.text.empty()) continue;
    if (last && !chunk.text.ends_with('\n') && !chunk.text.ends_with('\r')) chunk.text += '\n';
    return true;
  }
  return false;
}

std::size_t ChunkReader::find_cut(std::string_view text) const {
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
  if (auto source = describe_source(paths_[file_], *input_)) sources_.push_back(*source);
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
