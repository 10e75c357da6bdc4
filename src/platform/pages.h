// Memory that comes straight from the operating system.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace firth {

struct Unmap {
  std::size_t bytes = 0;
  void operator()(void* address) const;
};
using Pages = std::unique_ptr<void, Unmap>;

// Whether all the memory will be used, or the system should only set addresses aside for it.
enum class Backing : std::uint8_t { kReserved, kAsUsed };

// Zeroed memory, on huge pages where the system allows: rows are visited at random, and on small
// pages each visit would also miss the TLB.
Pages allocate_pages(std::size_t bytes, Backing backing = Backing::kReserved);

}  // namespace firth
