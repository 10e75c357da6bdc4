// The chunks of all the files that a rank reads, each in its format.
#pragma once

#include <atomic>
#include <memory>
#include <optional>

#include "base/stopwatch.h"
#include "firth/account.h"
#include "formats/bag_chunks.h"
#include "formats/chunk.h"
#include "formats/input_part.h"
#include "formats/open_file.h"

namespace firth {

class ChunkReader {
 public:
  // Throws at once if any of the files is missing. The arguments must outlive the reader.
  ChunkReader(const InputPart& part, const TextOptions& options, InputWarnings& warnings);

  // False at the end of the last file.
  bool next(Chunk& chunk);
  // Any thread may ask, with the tokens that the chunks so far have had.
  Progress progress(std::uint64_t tokens) const;
  // Only its `columns` and `dropped_rows` are filled.
  const Account& account() const { return account_; }
  // Ends the reading, and returns a stamp for each file that was read.
  std::vector<InputStamp> finish();

 private:
  // Null if the file is skipped.
  std::unique_ptr<FileChunks> open_file(const InputFile& file);
  void close_file();
  void add_folder_cells(Chunk& chunk) const;

  const InputPart& part_;
  const TextOptions& options_;
  InputWarnings& warnings_;
  BagVocabulary word_list_;
  std::optional<std::uint64_t> total_raw_bytes_ = 0;
  std::uint64_t closed_raw_bytes_ = 0;
  std::atomic<std::uint64_t> raw_bytes_ = 0;
  Stopwatch stopwatch_;
  std::size_t file_ = 0;
  Account account_;
  std::optional<OpenFile> input_;
  std::unique_ptr<FileChunks> chunks_;
  std::vector<InputStamp> stamps_;
};

}  // namespace firth
