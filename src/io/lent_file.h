// Data that a caller holds, as an input: a file with no name, or a source of records. Its path,
// such as "<texts>", means something only to Firth, and is what messages and a model's options
// show.
#pragma once

#include <optional>
#include <string_view>

#include "firth/records.h"

namespace firth {

class LentFile {
 public:
  // The descriptor must stay open while this lives. It may have one reader at a time.
  LentFile(int descriptor, std::string_view content);
  LentFile(std::unique_ptr<RecordSource> records, std::string_view content);
  LentFile(const LentFile&) = delete;
  LentFile& operator=(const LentFile&) = delete;
  ~LentFile();

  const Path& path() const { return path_; }

  // The descriptor behind a path.
  static std::optional<int> find(const Path& path);
  static bool has_records(const Path& path);
  // Throws if they were taken before.
  static std::unique_ptr<RecordSource> take_records(const Path& path);

 private:
  void register_as(std::string_view content);

  Path path_;
  std::optional<int> descriptor_;
  std::unique_ptr<RecordSource> records_;
};

}  // namespace firth
