// An open file. Every failure is a `FileError` that names it.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/matrix.h"
#include "firth/options.h"

namespace firth {

// The path that means standard input or output.
inline bool is_standard_stream(const Path& path) { return path == "-"; }

// The folder that holds `path`, which may be a bare name.
inline Path folder_of(const Path& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

// The name without a last part such as ".gz".
Path without_compression(const Path& path);
// The extension of that name, in lower case and without the dot: "csv" for "news.CSV.gz".
std::string type_by_name(const Path& path);

// Whether writing to one path would replace the other.
bool same_file(const Path& a, const Path& b);

// Throws a `FileError` for the system call that has just failed.
[[noreturn]] void fail_to(std::string_view action, std::string_view name);

class File {
 public:
  // Takes the result of a call that opens a file, and throws if that failed.
  File(int descriptor, std::string name, std::string_view action);
  static File open(const Path& path);
  // For reading and writing. It has no name, so it is gone however the process ends.
  static File scratch(const Path& folder);

  File(File&& other) noexcept;
  File& operator=(File&& other) noexcept;
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  File named(std::string name) const;  // The same file, under another name in messages.
  const std::string& name() const { return name_; }
  void set_name(std::string name) { name_ = std::move(name); }  // For messages only.
  int descriptor() const { return descriptor_; }
  std::optional<std::uint64_t> size() const;  // None for a pipe.

  // Fills the buffer unless the file ends first. Returns the bytes read.
  std::size_t read(std::span<char> buffer);
  // The same for a pipe, with an `Interruption::point` while its writer is silent.
  std::size_t read_interruptibly(std::span<char> buffer);
  void write(std::string_view bytes);
  void seek(std::uint64_t offset);

  // These keep no position, so threads may share the file.
  template <class T>
  void read_at(std::uint64_t index, std::span<T> items) const {
    read_bytes_at(index * sizeof(T), {reinterpret_cast<char*>(items.data()), items.size_bytes()});
  }
  void write_at(std::uint64_t offset, std::string_view bytes) const;

  void truncate(std::uint64_t bytes) const;
  void sync() const;
  Pages map() const;  // Read-only. The mapping outlives the file.

 private:
  void read_bytes_at(std::uint64_t offset, std::span<char> buffer) const;

  int descriptor_;
  std::string name_;
};

}  // namespace firth
