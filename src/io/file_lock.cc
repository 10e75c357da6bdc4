#include "io/file_lock.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "base/hash.h"

namespace firth {

std::unique_ptr<FileLock> FileLock::try_lock(const Path& path) {
  const Path name = std::filesystem::absolute(folder_of(path)) /
                    fmt::format(".firth-{:016x}.lock", hash(path.filename().string()));
  while (true) {
    File file(open(name.c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0666), name, "create");
    if (flock(file.descriptor(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) return nullptr;
    // The previous holder may have removed this file between the two calls.
    struct stat status{};
    if (fstat(file.descriptor(), &status) != 0 || status.st_nlink > 0)
      return std::make_unique<FileLock>(std::move(file));
  }
}

FileLock::~FileLock() { unlink(file_.name().c_str()); }

}  // namespace firth
