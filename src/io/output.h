// Writing a file whole or not at all: until `commit`, the path keeps what it held before.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "io/file.h"

namespace firth {

// Standard output, pipes and devices cannot be replaced, and are written directly.
bool is_replaceable(const Path& path);

// With the tag before its extension, as in news.k50.firth.
inline Path tagged(Path path, const std::string& tag) {
  return path.replace_extension("." + tag + path.extension().string());
}

// Whether a name that ends in ".gz" asks for gzip. Models are never compressed: they are mapped.
enum class Compression : std::uint8_t { kNone, kByName };

class Output {
 public:
  explicit Output(const Path& path, Compression compression = Compression::kNone);
  // Writes straight into a file that is already open.
  explicit Output(File file) : file_(std::move(file)) {}
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  ~Output();

  // A name that ends in ".parquet" promises that format, and writing is refused unless the writer
  // has taken the promise on. Returns whether there was one.
  bool take_parquet_promise() { return std::exchange(promises_parquet_, false); }

  void write(std::string_view bytes);
  // Syncs the bytes to disk. Files that belong together are all finished before any is committed.
  void finish();
  // Finishes the file, and then gives it the name.
  void commit();
  const File& file() const { return file_; }

 private:
  File create(const Path& path);
  bool link_as(const Path& path) const;
  void take_name();
  void flush();
  void emit(std::string_view bytes);

  Path target_;     // Empty when writing directly.
  Path temporary_;  // Empty while the new file has no name.
  bool gzip_ = false;
  bool promises_parquet_ = false;
  File file_;
  bool finished_ = false;
  std::string buffer_;
};

// Throws now if `bytes` could not be written to `path` later. `why` explains their number.
void check_writable(const Path& path, std::uint64_t bytes = 0, std::string_view why = "");

// The folder for scratch files: beside the output if that is a file, since the system's temporary
// folder often lives in memory.
Path default_scratch(const Path& output);

// Throws if writing `output` would replace `input`.
void check_distinct(const Path& output, const Path& input);

}  // namespace firth
