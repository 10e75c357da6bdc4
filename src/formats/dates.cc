#include "formats/dates.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <string>

#include "base/parse.h"
#include "text/word_breaker.h"

namespace firth {
namespace {

constexpr std::string_view kDigits = "0123456789";
constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyz";
constexpr std::array<std::string_view, 12> kMonths = {
    "january", "february", "march",     "april",   "may",      "june",
    "july",    "august",   "september", "october", "november", "december"};
constexpr std::array<std::string_view, 7> kWeekdays = {
    "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"};

class DateText {
 public:
  explicit DateText(std::string_view text) : rest_(text) {}

  bool done() const { return rest_.empty(); }
  std::string_view take_any(std::string_view characters) {
    const std::string_view run = rest_.substr(0, rest_.find_first_not_of(characters));
    rest_.remove_prefix(run.size());
    return run;
  }
  bool take(std::string_view word) {
    if (!rest_.starts_with(word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

 private:
  std::string_view rest_;
};

// Seconds from midnight UTC, for all the rest of the text.
std::optional<double> time_of_day(DateText text) {
  text.take_any(" ,at_");
  if (text.done()) return 0;
  const auto number = [&](std::string_view characters) {
    return parse_number<double>(text.take_any(characters)).value_or(99);
  };
  double hours = number(kDigits);
  const bool has_minutes = text.take(":") || text.take(".");
  const double minutes = has_minutes ? number(kDigits) : 0;
  double seconds = text.take(":") || text.take(".") ? number("0123456789.") : 0;
  if (text.take(","))
    seconds += parse_number<double>("0." + std::string(text.take_any(kDigits))).value_or(0);
  if (hours > 24 || minutes >= 60 || seconds >= 61) return std::nullopt;
  text.take_any(" ");
  const bool morning = text.take("am") || text.take("a.m.");
  const bool afternoon = text.take("pm") || text.take("p.m.");
  if (!has_minutes && !morning && !afternoon) return std::nullopt;
  if (morning && hours == 12) hours = 0;
  if (afternoon && hours < 12) hours += 12;
  text.take_any(" ");
  for (const std::string_view zone : {"z", "utc", "gmt"}) text.take(zone);
  double offset = 0;
  if (const bool west = text.take("-"); west || text.take("+")) {
    const std::string_view digits = text.take_any(kDigits);
    int hhmm = parse_number<int>(digits).value_or(9999) * (digits.size() <= 2 ? 100 : 1);
    if (text.take(":")) hhmm += static_cast<int>(std::min(number(kDigits), 99.0));
    if (digits.size() > 4 || hhmm > 2400 || hhmm % 100 >= 60) return std::nullopt;
    const int offset_minutes = hhmm / 100 * 60 + hhmm % 100;
    offset = (west ? -60 : 60) * offset_minutes;
  }
  if (!text.done()) return std::nullopt;
  return 3600 * hours + 60 * minutes + seconds - offset;
}

unsigned month_number(std::string_view part) {
  const auto begins = [&](std::string_view name) { return name.starts_with(part); };
  return part.size() < 3 ? parse_number<unsigned>(part).value_or(0)
                         : std::ranges::find_if(kMonths, begins) - kMonths.begin() + 1;
}

// In lower case, without a weekday, and with the marks that other spellings leave out or move.
std::string respelled(std::string_view text) {
  std::string date = fold(text);
  const std::string_view first = std::string_view(date).substr(0, date.find_first_not_of(kLetters));
  const auto is_first = [&](std::string_view day) { return day.starts_with(first); };
  if (first.size() >= 3 && std::ranges::any_of(kWeekdays, is_first))
    date.erase(0, date.find_first_not_of("., ", first.size()));
  if (const std::size_t at = date.find(" of "); at != std::string::npos) date.erase(at, 3);

  const std::size_t digits = std::min(date.size(), date.find_first_not_of(kDigits));
  if (digits == 14) date.insert(8, "t");
  if (digits == 14 || digits == 8) {  // 20241231T235900
    if (date.size() >= 15 && date.find_first_not_of(kDigits, 9) >= 15)
      date.insert(13, ":").insert(11, ":");
    date.insert(6, "-").insert(4, "-");
  }
  const std::size_t colon = date.find(':');
  const std::size_t time = date.rfind(' ', colon);
  const std::size_t year = date.size() - 5;  // Dec 31 23:59:00 +0000 2024
  if (time < colon && colon < date.size() && colon < year && date.rfind(' ') == year &&
      date.find_first_not_of(kDigits, year + 1) == std::string::npos)
    std::rotate(date.begin() + time, date.begin() + year, date.end());
  return date;
}

}  // namespace

Moment parse_date(std::string_view text) {
  const std::string lower = respelled(text.substr(0, 100));
  DateText rest(lower);
  std::array<std::string_view, 3> parts;
  for (std::string_view& part : parts) {
    rest.take_any("-/., ");
    part = rest.take_any(kDigits);
    if (part.empty()) part = rest.take_any(kLetters);
    for (const std::string_view ordinal : {"st", "nd", "rd", "th"}) rest.take(ordinal);
  }
  const std::optional<double> time = time_of_day(rest);
  const auto reading = [&](std::string_view year, std::string_view month,
                           std::string_view day) -> std::optional<double> {
    if (!time || (year.size() != 2 && year.size() != 4) || day.size() > 2) return std::nullopt;
    const auto years = parse_number<int>(year);
    if (!years) return std::nullopt;
    const int century = year.size() == 4 ? 0 : *years < 69 ? 2000 : 1900;  // As in POSIX.
    const auto date = std::chrono::year(century + *years) /
                      std::chrono::month(month_number(month)) /
                      std::chrono::day(parse_number<unsigned>(day).value_or(0));
    if (!date.ok()) return std::nullopt;
    return 86400.0 * static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count()) +
           *time;
  };
  const auto [a, b, c] = parts;
  const auto is_name = [](std::string_view part) { return part.size() > 2; };
  std::optional<double> only;
  if (a.size() == 4 && parse_number<int>(a)) {
    only = reading(a, b, c);
  } else if (is_name(a)) {
    only = reading(c, a, b);
  } else if (is_name(b) || lower.substr(a.size()).starts_with('.')) {
    only = reading(c, b, a);
  } else if (a.size() < 2 || c.size() > 2 || !lower.substr(2).starts_with('-')) {  // Not 24-01-15.
    return {reading(c, b, a), reading(c, a, b)};
  }
  return {only, only};
}

}  // namespace firth
