// Vectors of many megabytes that one thread fills. On small pages, the page faults take several
// times as long as the copying.
#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <memory>
#include <vector>

namespace firth {

// Makes room for `size` elements, on huge pages where the system allows. Like `push_back`, it grows
// the vector geometrically.
template <class T>
void reserve_large(std::vector<T>& items, std::size_t size) {
  constexpr std::size_t kHugePage = std::size_t{1} << 21;
  if (size <= items.capacity()) return;
  std::vector<T> larger;
  // Room that is never used costs nothing, so a large vector skips the sizes of a few huge pages.
  const std::size_t least = size * sizeof(T) > kHugePage / 8 ? 8 * kHugePage / sizeof(T) : 0;
  larger.reserve(std::max({size, least, 2 * items.capacity()}));
  void* start = larger.data();
  if (std::size_t bytes = larger.capacity() * sizeof(T);
      std::align(kHugePage, kHugePage, start, bytes) != nullptr)
    madvise(start, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
  larger.assign(items.begin(), items.end());
  items.swap(larger);
}

}  // namespace firth
