// The C library's heap.
#pragma once

#include <malloc.h>

#include <mutex>

namespace firth {

// Gives freed memory back to the system. Tables are mapped apart from the heap, and cannot use it.
inline void trim_heap() {
  // Where another allocator has replaced glibc's, the first call sets glibc's up, without a lock.
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  malloc_trim(0);
}

}  // namespace firth
