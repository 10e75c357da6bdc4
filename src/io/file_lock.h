// Keeps two processes from writing the same file in turns. The system drops the lock however its
// holder ends, so a kill never blocks the next run.
#pragma once

#include "io/file.h"

namespace firth {

class FileLock {
 public:
  // Locks a hidden file beside `path`, which itself is replaced at each write. Returns null if
  // another holds the lock. On a file system without locks, this always succeeds.
  static std::unique_ptr<FileLock> try_lock(const Path& path);

  explicit FileLock(File file) : file_(std::move(file)) {}
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

 private:
  File file_;
};

}  // namespace firth
