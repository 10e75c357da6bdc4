// Dates and times as tables hold them.
#pragma once

#include <optional>
#include <string_view>

namespace firth {

// Seconds since 1970, under each reading of a date such as 01/02/2024. Most dates give both the
// same value, and text that is no date gives neither.
struct Moment {
  std::optional<double> day_first;
  std::optional<double> month_first;
};

// A date with its year first or last and its month as a number or an English name, perhaps with a
// weekday, a time of day, AM or PM, and an offset. Without an offset it is taken as UTC.
Moment parse_date(std::string_view text);

}  // namespace firth
