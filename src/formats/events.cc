#include "formats/events.h"

#include <cmath>

#include "base/parse.h"
#include "formats/dates.h"
#include "formats/table.h"

namespace firth {
namespace {

enum EventColumn : std::uint8_t { kUser, kItem, kTime };

// 20241231 or 20241231235900, which as seconds or milliseconds would lie in 1970 or past 2500.
bool is_compact_date(std::string_view cell) {
  return (cell.size() == 8 || cell.size() == 14) &&
         (cell.starts_with("19") || cell.starts_with("20")) && parse_number<std::uint64_t>(cell) &&
         parse_date(cell).day_first;
}

// A column of times. Only the whole of it tells the unit of a number, or whether 01/02 is in
// January.
class Times {
 public:
  explicit Times(std::optional<DateOrder> order) : order_(order) {}

  double read(std::string_view cell, const Input& input) {
    const auto number = parse_number<double>(cell);
    const bool is_number = number && std::isfinite(*number);
    const Moment moment = is_number ? Moment{number, number} : parse_date(cell);
    all_compact_ = all_compact_ && is_number && is_compact_date(cell);
    if (!moment.day_first && !moment.month_first) {
      fail<DataError>(
          "{}: the time {} is neither a number nor a date with a clear year, such as 2024-12-31 "
          "23:59",
          input.place(), excerpt(cell));
    }
    if (count_ > 0 && is_number != numbers_)
      fail<DataError>("{}: the times mix numbers and dates, at {}", input.place(), excerpt(cell));
    numbers_ = is_number;
    largest_ = std::max(largest_, std::abs(number.value_or(0)));
    may_be_day_first_ &= moment.day_first && order_ != DateOrder::kMonthFirst;
    may_be_month_first_ &= moment.month_first && order_ != DateOrder::kDayFirst;
    if (!may_be_day_first_ && !may_be_month_first_) {
      fail<DataError>("{}: the day and month of {} are not in the order of {}", input.place(),
                      excerpt(cell), order_ ? "--date-order" : "the dates above");
    }
    if (moment.day_first && moment.month_first && moment.day_first != moment.month_first) {
      if (if_month_first_.empty()) first_doubt_ = input.place() + ": " + excerpt(cell);
      if_month_first_.emplace_back(count_, *moment.month_first);
    }
    ++count_;
    return moment.day_first ? *moment.day_first : moment.month_first.value();
  }

  // `events` are those whose times were read.
  void resolve(std::span<Event> events, bool measures_gaps, const Monitor& monitor) const {
    if (!if_month_first_.empty() && may_be_day_first_ && may_be_month_first_) {
      fail<DataError>(
          "{} could have its day or its month first; give --date-order dmy or mdy, or write dates "
          "as 2024-12-31",
          first_doubt_);
    }
    for (const auto& [event, time] : if_month_first_) {
      if (may_be_month_first_) events[event].time = time;
    }
    if (all_compact_) {
      for (Event& event : events)
        event.time = parse_date(fmt::format("{:.0f}", event.time)).day_first.value();
      return;
    }
    // In seconds 10^11 is the year 5138, so larger numbers are in a finer unit.
    const double unit = largest_ > 1e17   ? 1e-9
                        : largest_ > 1e14 ? 1e-6
                        : largest_ > 1e11 ? 1e-3
                                          : 1;
    for (Event& event : events) event.time *= unit;
    if (measures_gaps && numbers_ && largest_ < 1e8)
      warn(monitor, "--gap takes the times for seconds, though the largest is only {}", largest_);
  }

 private:
  std::optional<DateOrder> order_;
  std::size_t count_ = 0;
  bool all_compact_ = true;
  bool numbers_ = false;
  double largest_ = 0;
  bool may_be_day_first_ = true;
  bool may_be_month_first_ = true;
  std::vector<std::pair<std::size_t, double>> if_month_first_;
  std::string first_doubt_;
};

}  // namespace

std::vector<Column> event_columns(const ItemOptions& options) {
  return {
      {"user-column",
       options.user_column,
       {"user", "customer", "visitor", "session", "basket", "order"}},
      {"item-column", options.item_column, {"item", "product", "movie", "track", "article", "sku"}},
      {"time-column",
       options.time_column,
       {"time", "timestamp", "date", "datetime", "eventtime"},
       !options.gap.empty()}};
}

std::vector<Event> read_events(std::span<const Path> inputs, const ItemOptions& options,
                               RowTally& tally, const Monitor& monitor) {
  std::vector<Event> events;
  KeyTable users;
  Times times(options.date_order);
  std::optional<bool> timed;
  tally.read_files(inputs, options.encoding, [&](const Path&, Input& input) {
    Table table(input, event_columns(options));
    for (; table.next(); tally.end_row()) {
      if (timed.value_or(table.has(kTime)) != table.has(kTime))
        fail<DataError>("{}: either every event has a time, or none", input.place());
      timed = table.has(kTime);
      events.push_back({*timed ? times.read(table[kTime], input) : 0,
                        users.add(checked_key(table[kUser], "user", input)),
                        tally.add_key(table[kItem], "item", input)});
    }
  });
  if (events.empty()) fail<DataError>("the input has no events");
  if (timed == false && options.window != ItemOptions::kWholeSequence)
    warn(monitor, "no column of times was found, so events keep their order; see --time-column");
  if (timed == true) times.resolve(events, !options.gap.empty(), monitor);
  std::ranges::stable_sort(events, {},
                           [](const Event& each) { return std::pair(each.user, each.time); });
  return events;
}

}  // namespace firth
