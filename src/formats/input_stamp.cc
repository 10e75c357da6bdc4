#include "formats/input_stamp.h"

#include <algorithm>

namespace firth {
namespace {

std::int64_t modified_time(const Path& path) {
  return std::filesystem::last_write_time(path).time_since_epoch().count();
}

}  // namespace

void add_stamp(std::vector<InputStamp>& sources, const Path& path, const Input& input) {
  if (sources.size() >= kMostStamps || is_standard_stream(path) ||
      !std::filesystem::is_regular_file(path))
    return;
  std::error_code nameless;  // As a shell's here-document is.
  const Path whole = std::filesystem::canonical(path, nameless);
  if (nameless) return;
  sources.push_back({.path = whole,
                     .size = std::filesystem::file_size(path),
                     .modified = modified_time(path),
                     .first = input.raw_first(),
                     .bytes_read = input.raw_bytes(),
                     .digest = input.raw_digest()});
}

bool has_changed(const InputStamp& source) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(source.path, ignored)) return false;
  if (std::filesystem::file_size(source.path) != source.size) return true;
  if (modified_time(source.path) == source.modified) return false;

  File file = File::open(source.path);
  file.seek(source.first);
  Digest digest;
  std::string buffer;
  for (std::uint64_t left = source.bytes_read; left > 0; left -= buffer.size()) {
    buffer.resize(std::min<std::uint64_t>(left, 1 << 20));
    digest.add({buffer.data(), file.read(buffer)});
  }
  return digest.value() != source.digest;
}

}  // namespace firth
