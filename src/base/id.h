// A key's number: its row in a model's tables.
#pragma once

#include <cstdint>

namespace firth {

using Id = std::uint32_t;

// In encoded text it follows every record, an empty one too.
inline constexpr Id kEndOfRecord = 0xFFFFFFFF;

}  // namespace firth
