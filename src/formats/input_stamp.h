// What an input file was when it was read, so that a resumed run can tell whether it has changed.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "io/input.h"

namespace firth {

struct InputStamp {
  std::string path;  // Absolute.
  std::uint64_t size = 0;
  std::int64_t modified = 0;
  std::uint64_t first = 0;  // Where reading began, if ranks shared the file.
  std::uint64_t bytes_read = 0;
  std::uint64_t digest = 0;  // Of the bytes read.
};

// A checkpoint lists its sources in its header, which a folder of any size must not outgrow.
inline constexpr std::size_t kMostStamps = 10'000;

// Leaves out a pipe, which cannot be looked at again.
void add_stamp(std::vector<InputStamp>& sources, const Path& path, const Input& input);

// A file that is gone has not changed: training needs only the encoded text.
bool has_changed(const InputStamp& source);

}  // namespace firth
