#include "io/decompressors.h"

#include <bzlib.h>
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>

#include "base/fail.h"

namespace firth {
namespace {

using std::string_view_literals::operator""sv;

class Decompressor : public Converter {
 public:
  Decompressor(std::string_view format, std::string name)
      : format_(format), name_(std::move(name)) {}

  bool convert(std::string_view& from, std::span<char>& to, bool last) final {
    if (!in_member_) {
      from.remove_prefix(std::min(from.size(), from.find_first_not_of('\0')));  // Padding.
      if (from.empty()) return last;
      begin_member();
    }
    const std::size_t before = from.size() + to.size();
    in_member_ = !decompress(from, to);
    if (in_member_ && from.size() + to.size() == before)
      fail<DataError>("{} is cut short: its {} data has no end", name_, format_);
    return false;
  }

 protected:
  virtual void begin_member() = 0;
  // True at the end of the member.
  virtual bool decompress(std::string_view& from, std::span<char>& to) = 0;

  void check(bool sound) const {
    if (!sound) fail<DataError>("{} is damaged {} data; get another copy", name_, format_);
  }

  [[noreturn]] void fail_for_memory() const {
    fail<MemoryError>(
        "{} was compressed with a window too large for the free memory; decompress it "
        "elsewhere, or compress it with a smaller one",
        name_);
  }

  // Runs one call of zlib, bzip2 or xz, whose stream structs have the same four fields.
  template <class Stream>
  static auto step(Stream& stream, std::string_view& from, std::span<char>& to, auto call) {
    stream.next_in = reinterpret_cast<decltype(stream.next_in)>(const_cast<char*>(from.data()));
    stream.avail_in = from.size();
    stream.next_out = reinterpret_cast<decltype(stream.next_out)>(to.data());
    stream.avail_out = to.size();
    const auto status = call(&stream);
    from.remove_prefix(from.size() - stream.avail_in);
    to = to.last(stream.avail_out);
    return status;
  }

 private:
  std::string_view format_;
  std::string name_;
  bool in_member_ = false;
};

class Gzip final : public Decompressor {
 public:
  explicit Gzip(const std::string& name) : Decompressor("gzip", name) {
    if (inflateInit2(&stream_, 16 + MAX_WBITS) != Z_OK) throw std::bad_alloc();
  }
  ~Gzip() override { inflateEnd(&stream_); }

 private:
  void begin_member() override { inflateReset(&stream_); }
  bool decompress(std::string_view& from, std::span<char>& to) override {
    const int status = step(stream_, from, to, [](z_stream* s) { return inflate(s, Z_NO_FLUSH); });
    check(status == Z_OK || status == Z_STREAM_END || status == Z_BUF_ERROR);
    return status == Z_STREAM_END;
  }

  z_stream stream_{};
};

class Bzip2 final : public Decompressor {
 public:
  explicit Bzip2(const std::string& name) : Decompressor("bzip2", name) {}
  ~Bzip2() override { BZ2_bzDecompressEnd(&stream_); }

 private:
  void begin_member() override {
    BZ2_bzDecompressEnd(&stream_);
    if (BZ2_bzDecompressInit(&stream_, 0, 0) != BZ_OK) throw std::bad_alloc();
  }
  bool decompress(std::string_view& from, std::span<char>& to) override {
    const int status = step(stream_, from, to, BZ2_bzDecompress);
    check(status == BZ_OK || status == BZ_STREAM_END);
    return status == BZ_STREAM_END;
  }

  bz_stream stream_{};
};

class Xz final : public Decompressor {
 public:
  explicit Xz(const std::string& name) : Decompressor("xz", name) {}
  ~Xz() override { lzma_end(&stream_); }

 private:
  void begin_member() override {
    constexpr std::uint64_t kMostBytes = std::uint64_t{1} << 31;  // More than xz can be asked for.
    if (lzma_stream_decoder(&stream_, kMostBytes, 0) != LZMA_OK) throw std::bad_alloc();
  }
  bool decompress(std::string_view& from, std::span<char>& to) override {
    const auto status =
        step(stream_, from, to, [](lzma_stream* s) { return lzma_code(s, LZMA_RUN); });
    if (status == LZMA_MEM_ERROR || status == LZMA_MEMLIMIT_ERROR) fail_for_memory();
    check(status == LZMA_OK || status == LZMA_STREAM_END || status == LZMA_BUF_ERROR);
    return status == LZMA_STREAM_END;
  }

  lzma_stream stream_{};
};

class Zstd final : public Decompressor {
 public:
  explicit Zstd(const std::string& name) : Decompressor("zstd", name) {
    if (stream_ == nullptr) throw std::bad_alloc();
    ZSTD_DCtx_setParameter(stream_, ZSTD_d_windowLogMax, 31);  // Large dumps use `--long=31`.
  }
  ~Zstd() override { ZSTD_freeDCtx(stream_); }

 private:
  void begin_member() override {}
  bool decompress(std::string_view& from, std::span<char>& to) override {
    ZSTD_inBuffer in = {from.data(), from.size(), 0};
    ZSTD_outBuffer out = {to.data(), to.size(), 0};
    const std::size_t status = ZSTD_decompressStream(stream_, &out, &in);
    if (ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation) fail_for_memory();
    check(ZSTD_isError(status) == 0);
    from.remove_prefix(in.pos);
    to = to.subspan(out.pos);
    return status == 0;
  }

  ZSTD_DCtx* stream_ = ZSTD_createDCtx();
};

}  // namespace

std::unique_ptr<Converter> decompressor_for(std::string_view start, const std::string& name) {
  const auto has = [&](std::size_t at, std::string_view mark) {
    return at < start.size() && start.substr(at).starts_with(mark);
  };
  if (has(0, "\x1F\x8B")) return std::make_unique<Gzip>(name);
  if (has(0, "\x28\xB5\x2F\xFD") || has(1, "\x2A\x4D\x18")) return std::make_unique<Zstd>(name);
  if (has(0, "\xFD\x37zXZ\0"sv)) return std::make_unique<Xz>(name);
  if (has(0, "BZh") && (has(4, "1AY&SY") || has(4, "\x17rE8P")))
    return std::make_unique<Bzip2>(name);
  return nullptr;
}

}  // namespace firth
