// Bytes that are handed over piece by piece, so that nobody holds them all.
#pragma once

#include <functional>
#include <string_view>

namespace firth {

using Sink = std::function<void(std::string_view bytes)>;
using ByteStream = std::function<void(const Sink&)>;

}  // namespace firth
