// Data that a front end holds in a file with no name, as an input. Its path, such as "<texts>",
// means something only to `File::open`, and is what messages and a model's options show.
#pragma once

#include <optional>
#include <string_view>

#include "firth/options.h"

namespace firth {

class LentFile {
 public:
  // The descriptor must stay open while this lives. It may have one reader at a time.
  LentFile(int descriptor, std::string_view content);
  LentFile(const LentFile&) = delete;
  LentFile& operator=(const LentFile&) = delete;
  ~LentFile();

  const Path& path() const { return path_; }
  // The descriptor behind a path.
  static std::optional<int> find(const Path& path);

 private:
  Path path_;
};

}  // namespace firth
