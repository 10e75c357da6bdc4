#include "platform/pages.h"

#include <sys/mman.h>

#include <string>

#include "firth/error.h"

namespace firth {

void Unmap::operator()(void* address) const { munmap(address, bytes); }

Pages allocate_pages(std::size_t bytes, Backing backing) {
  if (bytes == 0) return {};
  const int flags = MAP_PRIVATE | MAP_ANONYMOUS | (backing == Backing::kAsUsed ? MAP_NORESERVE : 0);
  void* address = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, flags, -1, 0);
  if (address == MAP_FAILED) {
    throw MemoryError("out of memory for a table of " +
                      std::to_string((bytes + 999'999) / 1'000'000) +
                      " MB; make the model or its vocabulary smaller");
  }
  madvise(address, bytes, MADV_HUGEPAGE);  // Only advice: refusal costs speed, nothing else.
  return {address, Unmap{bytes}};
}

}  // namespace firth
