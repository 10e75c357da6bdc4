#include "io/output.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <random>
#include <utility>

#include "base/fail.h"
#include "base/hash.h"
#include "base/interruption.h"
#include "platform/unnamed_file.h"

namespace firth {
namespace {

constexpr std::size_t kBufferBytes = std::size_t{1} << 20;

Path temporary_beside(const Path& target) {
  std::random_device device;
  return folder_of(target) / fmt::format(".firth-{:08x}{:08x}.partial", device(), device());
}

bool asks_for_gzip(const Path& path) {
  if (path.extension() != ".gz" && without_compression(path) != path)
    fail<OptionError>("cannot write {}: of the compressed formats, Firth writes only .gz",
                      path.string());
  return path.extension() == ".gz";
}

// Refuses a name that promises a format which Firth never writes.
bool asks_for_parquet(const Path& path) {
  const std::string type = type_by_name(path);
  for (const char* const other : {"xlsx", "xls", "ods", "feather", "arrow", "orc", "avro", "h5",
                                  "npz", "pkl", "sqlite", "zip"}) {
    if (type == other)
      fail<OptionError>("cannot write {}: Firth does not write .{} files", path.string(), type);
  }
  const bool parquet = type == "parquet" || type == "pq";
  if (parquet && without_compression(path) != path)
    fail<OptionError>("cannot write {}: Parquet has its own compression", path.string());
  return parquet;
}

}  // namespace

bool is_replaceable(const Path& path) {
  std::error_code ignored;
  return !is_standard_stream(path) && !std::filesystem::is_other(path, ignored);
}

Output::Output(const Path& path, Compression compression)
    : gzip_(compression == Compression::kByName && asks_for_gzip(path)),
      promises_parquet_(compression == Compression::kByName && asks_for_parquet(path)),
      file_(create(path)) {}

File Output::create(const Path& path) {
  if (is_standard_stream(path)) return {dup(STDOUT_FILENO), "standard output", "write"};
  if (!is_replaceable(path)) return {open(path.c_str(), O_WRONLY | O_CLOEXEC), path, "write"};

  struct stat old{};
  const bool exists = stat(path.c_str(), &old) == 0;
  if (!exists && errno != ENOENT) fail_to("write", path.string());
  if (S_ISDIR(old.st_mode) || !path.has_filename()) {
    fail<FileError>("cannot write {}: it is a folder; name a file", path.string());
  }
  if (exists && access(path.c_str(), W_OK) != 0) fail_to("write", path.string());
  target_ = exists ? std::filesystem::canonical(path) : path;  // Through links, not over them.

  int descriptor = open_unnamed(folder_of(target_), 0666);
  if (descriptor < 0) {
    temporary_ = temporary_beside(target_);
    descriptor = open(temporary_.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, 0666);
  }
  File file(descriptor, path, "write");
  if (exists) fchmod(descriptor, old.st_mode & 0777);
  return file;
}

Output::~Output() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void Output::write(std::string_view bytes) {
  if (promises_parquet_) {
    fail<OptionError>("cannot write {}: this result is no table, and so cannot be Parquet",
                      file_.name());
  }
  if (buffer_.size() + bytes.size() > kBufferBytes) flush();
  if (bytes.size() >= kBufferBytes) {
    emit(bytes);
  } else {
    buffer_ += bytes;
  }
}

void Output::flush() {
  emit(buffer_);
  buffer_.clear();
}

void Output::emit(std::string_view bytes) {
  Interruption::point();
  if (!gzip_) {
    file_.write(bytes);
    return;
  }
  // Each piece is a gzip member of its own, which every reader joins.
  gzFile member = gzdopen(dup(file_.descriptor()), "wb");
  const bool written =
      member != nullptr && gzfwrite(bytes.data(), 1, bytes.size(), member) == bytes.size();
  if (gzclose(member) != Z_OK || !written) fail_to("write", file_.name());
}

void Output::finish() {
  if (std::exchange(finished_, true)) return;
  flush();
  if (!target_.empty()) file_.sync();
}

bool Output::link_as(const Path& path) const {
  const std::string self = path_of_descriptor(file_.descriptor());
  return linkat(AT_FDCWD, self.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

// A link cannot replace a file, so the new one has a second name for an instant. That name is
// always the same, so that the next run removes what a kill in that instant leaves.
void Output::take_name() {
  if (temporary_.empty()) {
    const Path spare =
        folder_of(target_) / fmt::format(".firth-{:016x}.new", hash(target_.filename().string()));
    unlink(spare.c_str());
    if (link_as(target_)) return;
    if (!link_as(spare)) fail_to("write", file_.name());
    temporary_ = spare;
  }
  if (rename(temporary_.c_str(), target_.c_str()) != 0) {
    // As when the target is a mount point. The new file is whole, so it stays.
    fail_to("replace", fmt::format("{} with the finished {}", file_.name(),
                                   std::exchange(temporary_, {}).string()));
  }
  temporary_.clear();
}

void Output::commit() {
  finish();
  if (target_.empty()) return;
  take_name();
  // Makes the new name survive a power cut, on file systems that can.
  const int folder = open(folder_of(target_).c_str(), O_RDONLY | O_CLOEXEC);
  if (folder >= 0) {
    fsync(folder);
    close(folder);
  }
}

void check_writable(const Path& path, std::uint64_t bytes, std::string_view why) {
  if (!is_replaceable(path)) return;
  const Output trial(path);
  std::error_code unknown;
  const auto space = std::filesystem::space(path_of_descriptor(trial.file().descriptor()), unknown);
  if (!unknown && space.capacity > 0 && space.available < bytes) {
    fail<FileError>("cannot write {}: it needs {} MB{}, and its disk has {} MB free", path.string(),
                    divide_up(bytes, 1'000'000), why, space.available / 1'000'000);
  }
}

Path default_scratch(const Path& output) {
  if (!output.empty() && is_replaceable(output)) return folder_of(output);
  std::error_code unusable;
  const Path folder = std::filesystem::temp_directory_path(unusable);
  return unusable ? "." : folder;
}

void check_distinct(const Path& output, const Path& input) {
  if (same_file(output, input)) {
    fail<OptionError>("writing {} would replace {}, which this run also uses; choose another name",
                      output.string(), input.string());
  }
}

}  // namespace firth
