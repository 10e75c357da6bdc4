// Lengths of time as users write them: "90s", "10m", "1.5h", "1h30m", "2d", "3epochs".
#pragma once

#include <cstdint>
#include <limits>
#include <string_view>

namespace firth {

struct Interval {
  double seconds = std::numeric_limits<double>::infinity();
  std::int64_t epochs = 0;  // 0 if it is measured in seconds.
};

// Empty text is an interval that never ends. Errors name `flag`.
Interval parse_interval(std::string_view flag, std::string_view text, bool allow_epochs);

}  // namespace firth
