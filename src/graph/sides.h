// The two sides of a bipartite graph. A node's key says which it is on.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace firth {

enum class Side : std::uint8_t { kLeft, kRight, kNeither };

inline Side side_of(std::string_view key) {
  if (key.starts_with("left:")) return Side::kLeft;
  return key.starts_with("right:") ? Side::kRight : Side::kNeither;
}

// The key of an id on that side, which may lie in `buffer`. An id that names a side is a key.
inline std::string_view key_on(Side side, std::string_view id, std::string& buffer) {
  if (side == Side::kNeither || id.empty() || side_of(id) != Side::kNeither) return id;
  return (buffer = side == Side::kLeft ? "left:" : "right:") += id;
}

// 0 or 1. Without sides, it is 0.
inline std::size_t side_number(std::span<const Side> sides, std::size_t node) {
  return !sides.empty() && sides[node] == Side::kRight ? 1 : 0;
}

// Each node's side, or nothing unless the graph is `bipartite`.
template <class Keys>
std::vector<Side> sides_of(const Keys& keys, bool bipartite) {
  std::vector<Side> sides(bipartite ? keys.size() : 0);
  for (std::size_t node = 0; node < sides.size(); ++node) sides[node] = side_of(keys[node]);
  return sides;
}

}  // namespace firth
