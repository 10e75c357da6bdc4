// The bytes of a file or of standard input, read once from start to end. A compressed file is
// recognised by its content; damage is an error, never an early end.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "base/converter.h"
#include "base/hash.h"
#include "io/file.h"

namespace firth {

// Of a row of a table, a JSON record, or a line of counts or of neighbours.
inline constexpr std::size_t kMaxRecordBytes = std::size_t{1} << 26;

struct InputPiece {
  std::string bytes;
  std::uint64_t lines_before = 0;
};

class Input {
 public:
  explicit Input(const Path& path);
  // Bytes that were taken from `whole`, whose places they keep.
  Input(const Input& whole, InputPiece piece);
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;
  ~Input() = default;

  const std::string& name() const { return file_.name(); }
  // Such as "pairs.tsv, line 3".
  std::string place() const;
  std::uint64_t line = 0;  // From 1. Whatever reads the records keeps it up to date.

  // The next `bytes` bytes, or all that remain if those are fewer. Valid until the next `peek`.
  std::string_view peek(std::size_t bytes);
  // Moves past bytes that `peek` has shown.
  void skip(std::size_t bytes) {
    start_ += bytes;
    position_ += bytes;
  }
  std::uint64_t position() const { return position_; }

  // Whether it is decompressed or decoded, and so can only be read from its start.
  bool is_converted() const { return converted_; }
  // Only for an ordinary file that is not converted. What was taken before is forgotten.
  void seek(std::uint64_t position);
  // Whether the file is too small for the number of items that its header claims. Always false for
  // a short file, which is read instead, so that the error can name the line.
  bool lacks_room(std::uint64_t items, std::uint64_t least_bytes_each) const;

  // From here on it gives UTF-8 without a byte order mark. An empty `encoding` is UTF-8. False if
  // the file is plainly not text.
  bool try_text(const std::string& encoding = "");
  // The same, with an error in place of false.
  void begin_text(const std::string& encoding = "");

  // What has been taken from the file so far, before decompression.
  std::uint64_t raw_first() const { return raw_first_; }
  std::uint64_t raw_bytes() const { return raw_bytes_; }
  std::uint64_t raw_digest() const { return raw_digest_.value(); }

 private:
  std::size_t read_raw(std::span<char> buffer);
  void pass_through(std::shared_ptr<Converter> converter);

  File file_;
  std::optional<std::uint64_t> size_at_open_;         // None for a pipe.
  std::function<std::size_t(std::span<char>)> read_;  // Fills the span unless the input ends.
  bool converted_ = false;
  std::uint64_t position_ = 0;
  std::uint64_t raw_first_ = 0;
  std::uint64_t raw_bytes_ = 0;
  Digest raw_digest_;
  std::string buffer_;
  std::size_t start_ = 0;
  bool ended_ = false;
};

}  // namespace firth
