// Plain text. A chunk ends between two tokens, but may end inside a line, so that a line of any
// length is shared among the threads.
#pragma once

#include "formats/chunk.h"
#include "formats/input_part.h"
#include "io/input.h"

namespace firth {

class LineChunks final : public FileChunks {
 public:
  // In the format `kFiles`, the whole file is one record.
  LineChunks(Input& input, const InputFile& file, Split split, Tokenizer tokenizer);

  bool fill(Chunk& chunk) override;

 private:
  std::size_t chunk_size(std::string_view text) const;
  std::size_t find_cut(std::string_view text) const;

  Input& input_;
  const InputFile& file_;
  Tokenizer tokenizer_;
  std::string_view borders_;  // The bytes after which one rank's part may end and another's begin.
  bool at_border_;
  bool in_part_ = false;
  std::uint64_t raw_position_ = 0;
};

}  // namespace firth
