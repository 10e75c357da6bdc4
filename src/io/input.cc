#include "io/input.h"

#include <algorithm>
#include <utility>

#include "base/fail.h"
#include "base/interruption.h"
#include "io/decompressors.h"
#include "io/signatures.h"
#include "text/decoder.h"

namespace firth {
namespace {

constexpr std::size_t kReadBytes = std::size_t{1} << 16;

// Reads through a converter, starting with bytes that were read before it was known to be needed.
struct Conversion {
  std::shared_ptr<Converter> converter;
  std::function<std::size_t(std::span<char>)> read;
  std::string waiting;
  bool last;
  std::size_t used = 0;
  bool done = false;

  std::size_t operator()(std::span<char> buffer) {
    std::span<char> room = buffer;
    while (!room.empty() && !done) {
      if (used == waiting.size() && !last) {
        waiting.resize(kReadBytes);
        waiting.resize(read(waiting));
        last = waiting.size() < kReadBytes;
        used = 0;
      }
      std::string_view rest = std::string_view(waiting).substr(used);
      done = converter->convert(rest, room, last);
      used = waiting.size() - rest.size();
    }
    return buffer.size() - room.size();
  }
};

}  // namespace

Input::Input(const Path& path)
    : file_(File::open(path)),
      size_at_open_(is_standard_stream(path) ? std::nullopt : file_.size()),
      read_([this](std::span<char> buffer) { return read_raw(buffer); }) {
  pass_through(decompressor_for(peek(16), name()));
}

Input::Input(const Input& whole, InputPiece piece)
    : line(piece.lines_before),
      file_(whole.file_.named(whole.name())),
      raw_first_(whole.raw_first_),
      buffer_(std::move(piece.bytes)),
      ended_(true) {}

void Input::pass_through(std::shared_ptr<Converter> converter) {
  if (!converter) return;
  read_ = Conversion{std::move(converter), std::move(read_), buffer_.substr(start_), ended_};
  buffer_.clear();
  start_ = 0;
  ended_ = false;
  converted_ = true;
}

std::string Input::place() const {
  return fmt::format("{}, line {}{}", name(), line,
                     raw_first_ > 0 ? fmt::format(" from byte {}", raw_first_) : "");
}

std::string_view Input::peek(std::size_t bytes) {
  while (buffer_.size() - start_ < bytes && !ended_) {
    buffer_.erase(0, start_);
    start_ = 0;
    const std::size_t held = buffer_.size();
    // In steps, so that a small file costs little however much is asked for.
    buffer_.resize(held + std::max(kReadBytes, std::min(bytes - held, position_ + 3 * held)));
    const std::span<char> room = std::span(buffer_).subspan(held);
    const std::size_t got = read_(room);
    ended_ = got < room.size();
    buffer_.resize(held + got);
  }
  return std::string_view(buffer_).substr(start_, bytes);
}

void Input::seek(std::uint64_t position) {
  file_.seek(position);
  position_ = raw_first_ = position;
  raw_bytes_ = start_ = 0;
  raw_digest_ = {};
  buffer_.clear();
  ended_ = false;
}

bool Input::lacks_room(std::uint64_t items, std::uint64_t least_bytes_each) const {
  const auto size = converted_ ? std::nullopt : file_.size();
  return size > kReadBytes && items > *size / least_bytes_each;
}

bool Input::try_text(const std::string& encoding) {
  if (foreign_kind(peek(kSignatureBytes))) return false;
  pass_through(decoder_for(peek(8), encoding));
  if (peek(3) == "\xEF\xBB\xBF") skip(3);
  return peek(kSignatureBytes).find('\0') == std::string_view::npos;
}

void Input::begin_text(const std::string& encoding) {
  if (try_text(encoding)) return;
  if (const auto kind = foreign_kind(peek(kSignatureBytes)))
    fail<DataError>("{} is {}", name(), *kind);
  fail<DataError>(
      "{} is not text: it has NUL bytes. If it is UTF-16 without a byte order mark, see --encoding "
      "utf-16le",
      name());
}

std::size_t Input::read_raw(std::span<char> buffer) {
  Interruption::point();
  const std::size_t got = size_at_open_ ? file_.read(buffer) : file_.read_interruptibly(buffer);
  raw_bytes_ += got;
  if (got < buffer.size() && file_.size() < size_at_open_)
    fail<FileError>("{} was cut short while it was being read", name());
  raw_digest_.add({buffer.data(), got});
  return got;
}

}  // namespace firth
