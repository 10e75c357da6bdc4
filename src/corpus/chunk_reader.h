// Cuts input files into pieces that threads can tokenise apart. A piece ends between two tokens,
// but may end inside a line, so that a line of any length is shared among the threads.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "corpus/source.h"
#include "firth/options.h"
#include "io/input.h"

namespace firth {

struct Chunk {
  std::string text;       // A file's last chunk ends in a line break, even if the file does not.
  std::size_t bytes = 0;  // As in the file.
  std::size_t file = 0;
};

class ChunkReader {
 public:
  static constexpr std::size_t kChunkBytes = std::size_t{1} << 20;

  // Throws at once if any of the files is missing. `paths` must outlive the reader.
  ChunkReader(std::span<const Path> paths, Tokenizer tokenizer);

  // False at the end of the last file.
  bool next(Chunk& chunk);

  std::optional<double> fraction() const;
  // Ends the reading, and tells what was read.
  std::vector<Source> finish();

 private:
  void close_file();
  std::size_t find_cut(std::string_view text) const;

  std::span<const Path> paths_;
  Tokenizer tokenizer_;
  std::optional<std::uint64_t> total_raw_bytes_ = 0;
  std::uint64_t closed_raw_bytes_ = 0;
  std::size_t file_ = 0;
  std::optional<Input> input_;
  std::vector<Source> sources_;
};

}  // namespace firth
