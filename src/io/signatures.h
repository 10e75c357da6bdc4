// Files that users bring and Firth cannot read, so that an error can call them what they are.
#pragma once

#include <optional>
#include <string_view>

namespace firth {

inline constexpr std::size_t kSignatureBytes = 512;

// For a file that begins with `start`: its kind and the remedy, to follow "NAME is".
std::optional<std::string_view> foreign_kind(std::string_view start);

}  // namespace firth
