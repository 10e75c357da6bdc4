// What an input file was when it was read, so that a resumed run can tell whether it has changed.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "io/input.h"

namespace firth {

struct Source {
  std::string path;  // Absolute.
  std::uint64_t size = 0;
  std::int64_t modified = 0;
  std::uint64_t first = 0;  // Where reading began, if ranks shared the file.
  std::uint64_t bytes_read = 0;
  std::uint64_t digest = 0;  // Of the bytes read.
};

// None for a pipe, which cannot be looked at again.
std::optional<Source> describe_source(const Path& path, const Input& input);

// A file that is gone has not changed: training needs only the encoded text.
bool has_changed(const Source& source);

}  // namespace firth
