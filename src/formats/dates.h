// Dates and times as tables hold them. The C library's strptime reads them, by a format that the
// user gives or by one from a table of the usual ones.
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

// The format is strptime's, with English names. Beyond that, %f is the fraction of a second, and %Z
// is an offset, a usual zone such as PDT, or nothing. A time without either is taken as UTC.
std::optional<double> parse_time(std::string_view text, std::string_view format);

// Reads any format of the table.
Moment parse_date(std::string_view text);

}  // namespace firth
