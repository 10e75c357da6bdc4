#include "formats/column_values.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>

#include "base/interruption.h"
#include "base/parse.h"
#include "formats/dates.h"

namespace firth {
namespace {

constexpr auto kMissingValues = std::to_array<std::string_view>(
    {"", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NaT", "None", "null", "NULL"});

template <class Parse>
ParsedValues parse_each_value(const KeyTable& values, const Parse& parse) {
  constexpr std::size_t kEnoughBad = 1000;  // Trying every format of dates on a name is slow.
  ParsedValues parsed{.numbers = std::vector<double>(values.size(), NAN)};
  for (Id id = 0; id < values.size() && parsed.bad.size() < kEnoughBad; ++id) {
    if (id % 1024 == 0) Interruption::point();
    if (std::ranges::count(kMissingValues, values[id]) > 0) continue;
    if (const std::optional<double> number = parse(values[id]);
        number && std::abs(*number) < 1e30) {
      parsed.numbers[id] = *number;
      ++parsed.good;
    } else {
      parsed.bad.push_back(id);
    }
  }
  return parsed;
}

// Takes the date as written, without its time zone's offset, which could move it to another day.
Moment written_day(std::string_view text) {
  const bool is_iso = text.size() > 10 && text[4] == '-' && text[7] == '-';
  return parse_date(is_iso ? text.substr(0, 10) : text);
}

}  // namespace

ParsedValues parse_as_numbers(const KeyTable& values) {
  return parse_each_value(values, parse_number<double>);
}

ParsedValues parse_as_dates(const KeyTable& values) {
  ParsedValues certain = parse_each_value(values, [](std::string_view text) {
    const auto [day_first, month_first] = written_day(text);
    return day_first == month_first ? day_first : std::nullopt;
  });
  if (certain.bad.empty()) return certain;
  ParsedValues days =
      parse_each_value(values, [](auto text) { return written_day(text).day_first; });
  ParsedValues months =
      parse_each_value(values, [](auto text) { return written_day(text).month_first; });
  if (days.bad.empty() && months.bad.empty()) {
    certain.good = days.good;
    return certain;
  }
  return days.bad.size() <= months.bad.size() ? days : months;
}

std::string iso_day(double seconds) {
  const std::chrono::year_month_day date =
      std::chrono::sys_days(std::chrono::days(static_cast<int>(std::floor(seconds / 86400))));
  return fmt::format("{:04}-{:02}-{:02}", int{date.year()}, unsigned{date.month()},
                     unsigned{date.day()});
}

}  // namespace firth
