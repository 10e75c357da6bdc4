// A vector whose elements lie in a mapped scratch file once it is large. The system keeps as much
// of it in memory as there is room for, so it may be larger than memory.
#pragma once

#include <memory>
#include <type_traits>
#include <vector>

#include "firth/options.h"

namespace firth {

// The space is reserved, so a full disk is a `FileError` here and not a signal later.
void* map_scratch(const Path& folder, std::size_t bytes);
void unmap_scratch(void* address, std::size_t bytes);

template <class T>
struct ScratchAllocator {
  using value_type = T;
  using propagate_on_container_move_assignment = std::true_type;
  using propagate_on_container_swap = std::true_type;

  ScratchAllocator() = default;  // Uses only the heap.
  explicit ScratchAllocator(const Path& where) : folder(std::make_shared<const Path>(where)) {}
  template <class Other>
  ScratchAllocator(const ScratchAllocator<Other>& other)  // NOLINT(*-explicit-*): as allocators do.
      : folder(other.folder) {}

  T* allocate(std::size_t count) const {
    return maps(count) ? static_cast<T*>(map_scratch(*folder, count * sizeof(T)))
                       : std::allocator<T>().allocate(count);
  }
  void deallocate(T* items, std::size_t count) const {
    maps(count) ? unmap_scratch(items, count * sizeof(T))
                : std::allocator<T>().deallocate(items, count);
  }
  bool maps(std::size_t count) const { return folder && count * sizeof(T) >= std::size_t{1} << 22; }
  bool operator==(const ScratchAllocator&) const = default;

  std::shared_ptr<const Path> folder;
};

template <class T>
using ScratchVector = std::vector<T, ScratchAllocator<T>>;

}  // namespace firth
