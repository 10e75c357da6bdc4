// Files without a name (O_TMPFILE), which leave nothing behind however the process ends.
#pragma once

#include <fcntl.h>

#include <filesystem>
#include <string>

namespace firth {

// Returns the descriptor, or -1 where the file system has no such files, as NFS and Lustre do not.
inline int open_unnamed(const std::filesystem::path& folder, mode_t mode) {
  return open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, mode);
}

// A path that leads to an open file, with a name or without.
inline std::string path_of_descriptor(int descriptor) {
  return "/proc/self/fd/" + std::to_string(descriptor);
}

}  // namespace firth
