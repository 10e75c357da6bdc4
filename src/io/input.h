// The bytes of a file or of standard input, read once from start to end. Gzip is recognised by its
// content and unpacked, concatenated members included; damage is an error, never an early end.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "base/hash.h"
#include "io/file.h"

struct z_stream_s;  // NOLINT(readability-identifier-naming)

namespace firth {

class Input {
 public:
  explicit Input(const Path& path);

  const std::string& name() const { return file_.name(); }

  // The next `bytes` bytes, or all that remain if those are fewer. Valid until the next `peek`.
  std::string_view peek(std::size_t bytes);
  // Moves past bytes that `peek` has shown.
  void skip(std::size_t bytes) {
    start_ += bytes;
    position_ += bytes;
  }
  std::uint64_t position() const { return position_; }

  bool is_packed() const { return gzip_ != nullptr; }
  // Only for an ordinary file that is not packed. What was taken before is forgotten.
  void seek(std::uint64_t position);

  // For text: skips a byte order mark, and refuses a file that is plainly something else.
  void begin_text();

  // What has been taken from the file so far, before unpacking.
  std::uint64_t raw_first() const { return raw_first_; }
  std::uint64_t raw_bytes() const { return raw_bytes_; }
  std::uint64_t raw_digest() const { return raw_digest_.value(); }

 private:
  std::size_t read_raw(std::span<char> buffer);
  std::size_t unpack(std::span<char> buffer);

  File file_;
  std::uint64_t position_ = 0;
  std::uint64_t raw_first_ = 0;
  std::uint64_t raw_bytes_ = 0;
  Digest raw_digest_;
  std::string buffer_;
  std::size_t start_ = 0;
  bool ended_ = false;

  std::shared_ptr<z_stream_s> gzip_;
  std::string packed_;
  bool in_member_ = false;
};

}  // namespace firth
