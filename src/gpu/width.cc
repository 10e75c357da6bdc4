#include "gpu/width.h"

#include <algorithm>
#include <cstdlib>

#include "base/fail.h"
#include "base/parse.h"

namespace firth::gpu {

std::size_t choose_warps(const Device& device, std::size_t per_multiprocessor, std::size_t allows) {
  if (const char* const text = std::getenv("FIRTH_GPU_WARPS"); text != nullptr && *text != 0) {
    allows = parse_number<std::size_t>(text).value_or(0);
    if (allows == 0)
      fail<OptionError>("FIRTH_GPU_WARPS must be a whole number above 0, not {}", excerpt(text));
  }
  return std::clamp<std::size_t>(allows, 1, device.multiprocessors() * per_multiprocessor);
}

}  // namespace firth::gpu
