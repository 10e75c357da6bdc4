// Cuts input files into pieces that threads can tokenise apart. A piece ends between two tokens,
// but may end inside a line, so that a line of any length is shared among the threads.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "corpus/input_part.h"
#include "corpus/source.h"
#include "firth/options.h"
#include "io/input.h"

namespace firth {

struct Chunk {
  std::string text;       // A file's last chunk ends in a line break, even if the file does not.
  std::size_t bytes = 0;  // As in the file.
  std::size_t file = 0;
  std::uint64_t position = 0;  // In the file, after unpacking.
};

class ChunkSource {
 public:
  static constexpr std::size_t kChunkBytes = std::size_t{1} << 20;

  ChunkSource() = default;
  ChunkSource(const ChunkSource&) = delete;
  ChunkSource& operator=(const ChunkSource&) = delete;
  virtual ~ChunkSource() = default;

  // False at the end of the last file.
  virtual bool next(Chunk& chunk) = 0;
  virtual std::optional<double> fraction() const { return std::nullopt; }
  // Ends the reading, and tells what was read.
  virtual std::vector<Source> finish() = 0;
};

class ChunkReader final : public ChunkSource {
 public:
  // Throws at once if any of the files is missing. `part` must outlive the reader.
  ChunkReader(const InputPart& part, Tokenizer tokenizer);

  bool next(Chunk& chunk) override;
  std::optional<double> fraction() const override;
  std::vector<Source> finish() override;

 private:
  void open_file();
  void close_file();
  std::size_t chunk_size(std::string_view text) const;
  std::size_t find_cut(std::string_view text) const;

  std::span<const InputPart::File> files_;
  Tokenizer tokenizer_;
  std::string_view borders_;  // The bytes after which one rank's part may end and another's begin.
  std::optional<std::uint64_t> total_raw_bytes_ = 0;
  std::uint64_t closed_raw_bytes_ = 0;
  std::size_t file_ = 0;
  std::optional<Input> input_;
  bool at_border_ = false;
  bool in_part_ = false;
  std::uint64_t raw_position_ = 0;
  std::vector<Source> sources_;
};

}  // namespace firth
