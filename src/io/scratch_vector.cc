#include "io/scratch_vector.h"

#include <fcntl.h>
#include <sys/mman.h>

#include <cerrno>

#include "io/file.h"

namespace firth {

void* map_scratch(const Path& folder, std::size_t bytes) {
  const File file = File::scratch(folder);
  errno = posix_fallocate(file.descriptor(), 0, static_cast<off_t>(bytes));
  if (errno != 0) fail_to("write", file.name());
  void* const address =
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file.descriptor(), 0);
  if (address == MAP_FAILED) fail_to("map", file.name());
  return address;
}

void unmap_scratch(void* address, std::size_t bytes) { munmap(address, bytes); }

}  // namespace firth
