#include "options/interval.h"

#include <algorithm>
#include <map>

#include "base/fail.h"
#include "base/parse.h"
#include "text/word_breaker.h"

namespace firth {

Interval parse_interval(std::string_view flag, std::string_view text, bool allow_epochs) {
  static const std::map<std::string_view, double> kSeconds = {
      {"ms", 1e-3},   {"s", 1},    {"sec", 1},     {"second", 1}, {"m", 60},     {"min", 60},
      {"minute", 60}, {"h", 3600}, {"hour", 3600}, {"d", 86400},  {"day", 86400}};
  if (text.empty()) return {};
  std::string lower = fold(text);
  std::erase(lower, ' ');

  double seconds = 0;
  for (std::string_view rest = lower; !rest.empty();) {
    const std::string_view digits = rest.substr(0, rest.find_first_not_of("0123456789."));
    rest.remove_prefix(digits.size());
    std::string_view unit = rest.substr(0, rest.find_first_of("0123456789."));
    rest.remove_prefix(unit.size());
    if (unit.size() > 2 && unit.ends_with('s')) unit.remove_suffix(1);

    const std::int64_t epochs = parse_integer(digits).value_or(0);
    if (allow_epochs && (unit == "epoch" || unit == "sweep") && epochs > 0 && seconds == 0 &&
        rest.empty())
      return {.epochs = epochs};
    const auto amount = parse_number<double>(digits);
    if (!amount || !kSeconds.contains(unit)) {
      seconds = 0;
      break;
    }
    seconds += *amount * kSeconds.at(unit);
  }
  if (seconds > 0) return {.seconds = seconds};
  fail<OptionError>("--{} must be a positive time with its unit, such as 90s, 10m or 2h{}, not {}",
                    flag, allow_epochs ? ", or epochs, such as 1epoch" : "", excerpt(text));
}

}  // namespace firth
