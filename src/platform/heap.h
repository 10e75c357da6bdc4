// The C library's heap.
#pragma once

#include <malloc.h>

namespace firth {

// Gives freed memory back to the system. Tables are mapped apart from the heap, and cannot use it.
inline void trim_heap() { malloc_trim(0); }

}  // namespace firth
