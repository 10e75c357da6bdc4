#include "formats/time_column.h"

#include <cmath>
#include <map>

namespace firth {
namespace {

// 20241231 or 20241231235900, which as seconds or milliseconds would lie in 1970 or past 2500.
std::optional<double> compact_date(double number) {
  const bool has_time = number > 1e9;
  const double day = has_time ? number / 1e6 : number;
  if (day < 19e6 || day >= 21e6 || std::trunc(number) != number) return std::nullopt;
  return parse_time(fmt::format("{:.0f}", number), has_time ? "%Y%m%d%H%M%S" : "%Y%m%d");
}

}  // namespace

TimeColumn::TimeColumn(const ItemOptions& options) : options_(options) {
  static const std::map<std::string, double> kUnits = {
      {"s", 1}, {"%s", 1}, {"ms", 1e-3}, {"us", 1e-6}, {"ns", 1e-9}};
  const std::string& format = options.time_format;
  if (kUnits.contains(format)) {
    unit_ = kUnits.at(format);
  } else if (!format.empty() && format.find('%') == std::string::npos) {
    fail<OptionError>(
        "--time-format must be s, ms, us, ns or a format such as %Y-%m-%d %H:%M, not {}",
        excerpt(format));
  }
  evidence_.may_be_day_first = options.date_order != DateOrder::kMonthFirst;
  evidence_.may_be_month_first = options.date_order != DateOrder::kDayFirst;
}

TimeColumn::Evidence& TimeColumn::Evidence::operator+=(const Evidence& other) {
  numbers |= other.numbers;
  dates |= other.dates;
  all_compact &= other.all_compact;
  may_be_day_first &= other.may_be_day_first;
  may_be_month_first &= other.may_be_month_first;
  largest = std::max(largest, other.largest);
  return *this;
}

TimeColumn TimeColumn::continuation() const {
  TimeColumn later(options_);
  later.evidence_ = evidence_;
  return later;
}

bool TimeColumn::append(const TimeColumn& later) {
  Evidence both = evidence_;
  both += later.evidence_;
  if ((both.numbers && both.dates) || (!both.may_be_day_first && !both.may_be_month_first))
    return false;
  evidence_ = both;
  if (if_month_first_.empty()) first_doubt_ = later.first_doubt_;
  for (const auto& [event, time] : later.if_month_first_)
    if_month_first_.emplace_back(count_ + event, time);
  count_ += later.count_;
  return true;
}

double TimeColumn::read(const Cell& cell, const OpenFile& file) {
  const bool by_format = !options_.time_format.empty() && !unit_;
  const std::optional<double> number = by_format ? std::nullopt : number_of(cell);
  const bool is_number = number && std::isfinite(*number);
  const auto* const stamp = std::get_if<Timestamp>(&cell);
  const double time = is_number ? read_number(*number)
                      : stamp != nullptr && std::isfinite(stamp->seconds)
                          ? stamp->seconds
                          : read_date(text_of(cell, buffer_), file);
  (is_number ? evidence_.numbers : evidence_.dates) = true;
  if (evidence_.numbers && evidence_.dates) {
    fail<DataError>("{}: the times mix numbers and dates, at {}", file.place(),
                    excerpt(text_of(cell, buffer_)));
  }
  ++count_;
  return time;
}

double TimeColumn::read_number(double number) {
  evidence_.all_compact = evidence_.all_compact && !unit_ && compact_date(number);
  evidence_.largest = std::max(evidence_.largest, std::abs(number));
  return number;
}

double TimeColumn::read_date(std::string_view text, const OpenFile& file) {
  if (!options_.time_format.empty()) {
    if (const auto time = unit_ ? std::nullopt : parse_time(text, options_.time_format))
      return *time;
    fail<DataError>("{}: the time {} does not fit --time-format {}", file.place(), excerpt(text),
                    excerpt(options_.time_format));
  }
  const auto [day_first, month_first] = parse_date(text);
  if (!day_first && !month_first) {
    fail<DataError>(
        "{}: the time {} is neither a number nor a date with a clear year, such as 2024-12-31 "
        "23:59; describe it with --time-format",
        file.place(), excerpt(text));
  }
  evidence_.may_be_day_first &= day_first.has_value();
  evidence_.may_be_month_first &= month_first.has_value();
  if (!evidence_.may_be_day_first && !evidence_.may_be_month_first) {
    fail<DataError>("{}: the day and month of {} are not in the order of {}", file.place(),
                    excerpt(text),
                    options_.date_order ? advice("--date-order") : "the dates above");
  }
  if (day_first && month_first && day_first != month_first) {
    if (if_month_first_.empty()) first_doubt_ = file.place() + ": " + excerpt(text);
    if_month_first_.emplace_back(count_, *month_first);
  }
  return day_first ? *day_first : month_first.value();
}

void TimeColumn::resolve(std::span<Event> events, const Communicator& comm,
                         const Monitor& monitor) {
  Evidence all;
  for (const Evidence& each : comm.all_gather(evidence_)) all += each;
  if (all.numbers && all.dates) fail<DataError>("the times mix numbers and dates");
  if (!all.may_be_day_first && !all.may_be_month_first)
    fail<DataError>("some dates have their day first, and others their month");
  if (!if_month_first_.empty() && all.may_be_day_first && all.may_be_month_first) {
    fail<DataError>(
        "{} could have its day or its month first; give --date-order dmy or mdy, or write dates "
        "as 2024-12-31",
        first_doubt_);
  }
  for (const auto& [event, time] : if_month_first_) {
    if (all.may_be_month_first) events[event].time = time;
  }
  if (all.numbers) resolve_numbers(events, all, monitor);
}

void TimeColumn::resolve_numbers(std::span<Event> events, const Evidence& all,
                                 const Monitor& monitor) {
  if (all.all_compact) {
    for (Event& event : events) event.time = compact_date(event.time).value();
    return;
  }
  // In seconds 10^11 is the year 5138, so larger numbers are in a finer unit.
  const double unit = unit_.value_or(all.largest > 1e17   ? 1e-9
                                     : all.largest > 1e14 ? 1e-6
                                     : all.largest > 1e11 ? 1e-3
                                                          : 1);
  for (Event& event : events) event.time *= unit;
  if (!options_.gap.empty() && !unit_ && all.largest < 1e8) {
    warn(monitor,
         "--gap takes the times for seconds, though the largest is only {}; see --time-format",
         all.largest);
  }
}

}  // namespace firth
