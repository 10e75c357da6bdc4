// One worker's or one rank's part of a run of items.
#pragma once

#include <algorithm>
#include <cstdint>

namespace firth {

struct Range {
  std::uint64_t first = 0;
  std::uint64_t last = 0;  // One past it.

  std::uint64_t size() const { return last - first; }
  Range intersect(Range other) const {
    const std::uint64_t start = std::max(first, other.first);
    return {start, std::max(start, std::min(last, other.last))};
  }
};

// Even parts, in order. The first is empty only if all are.
inline Range even_part(std::uint64_t items, std::uint64_t part, std::uint64_t parts) {
  const auto boundary = [&](__uint128_t index) {
    return static_cast<std::uint64_t>((items * index + parts - 1) / parts);
  };
  return {boundary(part), boundary(part + 1)};
}

}  // namespace firth
