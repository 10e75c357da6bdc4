// A piece of the input that a thread can tokenise apart from the rest. Every format of text is
// turned into these, with a line for each record.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace firth {

// Longer tokens all become the empty key, which no vocabulary keeps.
inline constexpr std::size_t kMaxTokenBytes = 1024;

struct Chunk {
  static constexpr std::size_t kBytes = std::size_t{1} << 20;

  std::string text;       // Only a file's last chunk is sure to end where a record does.
  std::size_t bytes = 0;  // As in the file.
  std::size_t file = 0;
  std::uint64_t position = 0;  // In the file, after decompression.
  // The id of each record that the chunk has all or part of. Empty if records are just numbered.
  std::vector<std::string> ids;
  // For each further column that was asked for, the cell of each record, or one for them all.
  std::vector<std::vector<std::string>> cells;
  // The file's line on which each record starts. Empty if each record is one line.
  std::vector<std::uint64_t> lines;

  // Under `RecordRules`.
  std::vector<std::uint32_t> ends;  // Of each record in `text`, past its line break.
  std::vector<std::string> labels;  // Each record's, as lines.
  std::vector<std::string> raw;     // Each row of a delimited or JSON table, as in the file.
  std::string raw_header;

  const std::string& cell(std::size_t column, std::size_t record) const {
    return cells[column][cells[column].size() == 1 ? 0 : record];
  }
};

// The chunks of one file. Its `Input` gives text, and must outlive this.
class FileChunks {
 public:
  FileChunks() = default;
  FileChunks(const FileChunks&) = delete;
  FileChunks& operator=(const FileChunks&) = delete;
  virtual ~FileChunks() = default;

  // Fills an empty chunk, or may leave it so. False if nothing follows it.
  virtual bool fill(Chunk& chunk) = 0;
};

}  // namespace firth
