#include "io/input.h"

#include <zlib.h>

#include <algorithm>

#include "base/fail.h"

namespace firth {
namespace {

constexpr std::size_t kReadBytes = std::size_t{1} << 16;

std::shared_ptr<z_stream> make_inflater() {
  std::shared_ptr<z_stream> stream(new z_stream{}, [](z_stream* ended) {
    inflateEnd(ended);
    delete ended;
  });
  constexpr int kGzipOnly = 16 + MAX_WBITS;
  if (inflateInit2(stream.get(), kGzipOnly) != Z_OK) throw std::bad_alloc();
  return stream;
}

}  // namespace

Input::Input(const Path& path) : file_(File::open(path)) {
  if (!peek(2).starts_with("\x1F\x8B")) return;
  gzip_ = make_inflater();
  packed_.swap(buffer_);
  gzip_->next_in = reinterpret_cast<Bytef*>(packed_.data());
  gzip_->avail_in = static_cast<uInt>(packed_.size());
  ended_ = false;
}

std::string_view Input::peek(std::size_t bytes) {
  if (buffer_.size() - start_ < bytes && !ended_) {
    buffer_.erase(0, start_);
    start_ = 0;
    const std::size_t held = buffer_.size();
    buffer_.resize(std::max(bytes, held + kReadBytes));
    const std::span<char> room = std::span(buffer_).subspan(held);
    const std::size_t got = gzip_ ? unpack(room) : read_raw(room);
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

void Input::begin_text() {
  const std::string_view start = peek(512);
  if (start.find('\0') != std::string_view::npos || start.starts_with("BZh91AY")) {
    fail<DataError>(
        "{} is not UTF-8 text: it is binary, UTF-16, or packed with something other than gzip; "
        "unpack it or save it as UTF-8",
        name());
  }
  if (start.starts_with("\xEF\xBB\xBF")) skip(3);
}

std::size_t Input::read_raw(std::span<char> buffer) {
  const std::size_t got = file_.read(buffer);
  raw_bytes_ += got;
  raw_digest_.add({buffer.data(), got});
  return got;
}

std::size_t Input::unpack(std::span<char> buffer) {
  z_stream& stream = *gzip_;
  stream.next_out = reinterpret_cast<Bytef*>(buffer.data());
  stream.avail_out = static_cast<uInt>(buffer.size());
  while (stream.avail_out > 0) {
    if (stream.avail_in == 0) {
      packed_.resize(kReadBytes);
      stream.next_in = reinterpret_cast<Bytef*>(packed_.data());
      stream.avail_in = static_cast<uInt>(read_raw(packed_));
      if (stream.avail_in == 0) {
        if (in_member_) fail<DataError>("{} is cut short: its gzip data has no end", name());
        break;
      }
    }
    const int status = inflate(&stream, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END) {
      fail<DataError>("{} is damaged gzip data: {}", name(),
                      stream.msg != nullptr ? stream.msg : zError(status));
    }
    in_member_ = status == Z_OK;
    if (!in_member_) inflateReset(&stream);
  }
  return buffer.size() - stream.avail_out;
}

}  // namespace firth
