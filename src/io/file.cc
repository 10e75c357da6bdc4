#include "io/file.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>
#include <utility>

#include "base/fail.h"
#include "base/interruption.h"
#include "io/lent_file.h"
#include "platform/unnamed_file.h"
#include "text/word_breaker.h"

namespace firth {
namespace {

constexpr std::string_view kScratchName = "a scratch file in ";

// Repeats a partial read or write until `bytes` have moved or the file ends.
template <class Call>
std::size_t transfer(std::size_t bytes, std::string_view action, std::string_view name, Call call) {
  std::size_t done = 0;
  while (done < bytes) {
    const ssize_t moved = call(done);
    if (moved == 0) break;
    if (moved > 0) {
      done += static_cast<std::size_t>(moved);
    } else if (errno != EINTR) {
      fail_to(action, name);
    }
  }
  return done;
}

}  // namespace

Path without_compression(const Path& path) {
  const std::string last = fold(path.extension().string());
  const bool compressed = last == ".gz" || last == ".zst" || last == ".bz2" || last == ".xz";
  return compressed ? Path(path).replace_extension() : path;
}

std::string type_by_name(const Path& path) {
  return fold(without_compression(path).extension().string()).erase(0, 1);
}

bool same_file(const Path& a, const Path& b) {
  if (a.empty() || b.empty() || is_standard_stream(a) || is_standard_stream(b)) return false;
  std::error_code error;
  const auto resolved = [&](const Path& path) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path), error);
  };
  if (std::filesystem::is_other(a, error)) return false;  // Devices and pipes are not replaced.
  const Path first = resolved(a);
  return !error && first == resolved(b);
}

void fail_to(std::string_view action, std::string_view name) {
  const std::error_code code(errno, std::generic_category());
  const std::string remedy = name.starts_with(kScratchName) ? advice("; see --scratch") : "";
  throw MarkedMessage{fmt::format("cannot {} {}: {}{}", action, name, code.message(), remedy)}
      .as<FileError>(code);
}

File::File(int descriptor, std::string name, std::string_view action)
    : descriptor_(descriptor), name_(std::move(name)) {
  if (descriptor_ < 0) fail_to(action, name_);
}

File File::open(const Path& path) {
  if (is_standard_stream(path)) return {dup(STDIN_FILENO), "standard input", "read"};
  if (const auto lent = LentFile::find(path)) {
    File file(fcntl(*lent, F_DUPFD_CLOEXEC, 0), path, "read");
    file.seek(0);
    return file;
  }
  return {::open(path.c_str(), O_RDONLY | O_CLOEXEC), path, "open"};
}

File File::scratch(const Path& folder) {
  std::string path = folder / ".firth-scratch-XXXXXX";
  const std::string name = std::string(kScratchName) + folder.string();
  const int unnamed = open_unnamed(folder, 0600);
  if (unnamed >= 0) return {unnamed, name, "create"};
  File file(mkostemp(path.data(), O_CLOEXEC), name, "create");
  unlink(path.c_str());
  return file;
}

File File::named(std::string name) const {
  return {fcntl(descriptor_, F_DUPFD_CLOEXEC, 0), std::move(name), "open"};
}

File::File(File&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)), name_(std::move(other.name_)) {}

File& File::operator=(File&& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  std::swap(name_, other.name_);
  return *this;
}

File::~File() {
  if (descriptor_ >= 0) close(descriptor_);
}

std::optional<std::uint64_t> File::size() const {
  struct stat status{};
  if (fstat(descriptor_, &status) != 0) fail_to("read", name_);
  if (!S_ISREG(status.st_mode)) return std::nullopt;
  return status.st_size;
}

std::size_t File::read(std::span<char> buffer) {
  return transfer(buffer.size(), "read", name_, [&](std::size_t done) {
    return ::read(descriptor_, buffer.data() + done, buffer.size() - done);
  });
}

std::size_t File::read_interruptibly(std::span<char> buffer) {
  return transfer(buffer.size(), "read", name_, [&](std::size_t done) {
    pollfd readable = {.fd = descriptor_, .events = POLLIN};
    do {
      Interruption::point();
    } while (poll(&readable, 1, 100) == 0);
    return ::read(descriptor_, buffer.data() + done, buffer.size() - done);
  });
}

void File::write(std::string_view bytes) {
  transfer(bytes.size(), "write", name_, [&](std::size_t done) {
    return ::write(descriptor_, bytes.data() + done, bytes.size() - done);
  });
}

void File::read_bytes_at(std::uint64_t offset, std::span<char> buffer) const {
  const std::size_t got = transfer(buffer.size(), "read", name_, [&](std::size_t done) {
    return pread(descriptor_, buffer.data() + done, buffer.size() - done,
                 static_cast<off_t>(offset + done));
  });
  if (got < buffer.size()) fail<FileError>("{} was cut short while in use", name_);
}

void File::write_at(std::uint64_t offset, std::string_view bytes) const {
  transfer(bytes.size(), "write", name_, [&](std::size_t done) {
    return pwrite(descriptor_, bytes.data() + done, bytes.size() - done,
                  static_cast<off_t>(offset + done));
  });
}

void File::seek(std::uint64_t offset) {
  if (lseek(descriptor_, static_cast<off_t>(offset), SEEK_SET) < 0) fail_to("read", name_);
}

void File::truncate(std::uint64_t bytes) const {
  if (ftruncate(descriptor_, static_cast<off_t>(bytes)) != 0) fail_to("write", name_);
}

void File::sync() const {
  if (fsync(descriptor_) != 0) fail_to("write", name_);
}

Pages File::map() const {
  const std::size_t bytes = size().value_or(0);
  if (bytes == 0) return {};
  void* address = mmap(nullptr, bytes, PROT_READ, MAP_SHARED, descriptor_, 0);
  if (address == MAP_FAILED) fail_to("map", name_);
  return {address, Unmap{bytes}};
}

}  // namespace firth
