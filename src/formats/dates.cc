#include "formats/dates.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <clocale>
#include <cstring>
#include <ctime>
#include <map>
#include <numeric>
#include <string>
#include <vector>

namespace firth {
namespace {

constexpr std::size_t kLongestDate = 100;

bool is_decimal_digit(char c) { return c >= '0' && c <= '9'; }

struct DateFormat {
  std::string day_first;
  std::string month_first;  // Empty if the format has only one reading.
};

// 24-01-15 is left out: its year could be
// at either end.
std::vector<DateFormat> usual_formats() {
  const std::vector<DateFormat> dates = {{"%Y-%m-%d"},
                                         {"%Y/%m/%d"},
                                         {"%Y.%m.%d"},
                                         {"%Y %m %d"},
                                         {"%Y-%b-%d"},
                                         {"%Y/%b/%d"},
                                         {"%Y %b %d"},
                                         {"%Y年%m月%d日"},
                                         {"%Y년 %m월 %d일"},
                                         {"%d/%m/%Y", "%m/%d/%Y"},
                                         {"%d/%m/%y", "%m/%d/%y"},
                                         {"%d-%m-%Y", "%m-%d-%Y"},
                                         {"%d %m %Y", "%m %d %Y"},
                                         {"%d.%m.%Y"},
                                         {"%d.%m.%y"},
                                         {"%d %b %Y"},
                                         {"%d %b %y"},
                                         {"%d-%b-%Y"},
                                         {"%d-%b-%y"},
                                         {"%d/%b/%Y"},
                                         {"%d/%b/%y"},
                                         {"%d.%b.%Y"},
                                         {"%b %d %Y"},
                                         {"%b %d %y"},
                                         {"%b-%d-%Y"},
                                         {"%b-%d-%y"},
                                         {"%b/%d/%Y"}};
  const std::array times = {"",
                            " %H:%M:%S%f%Z",
                            " %H:%M%Z",
                            " %H.%M.%S%f%Z",
                            " %H.%M%Z",
                            " %H:%M:%S%f %p%Z",
                            " %H:%M %p%Z",
                            " %H.%M.%S%f %p%Z",
                            " %H.%M %p%Z",
                            " %H %p%Z",
                            "T%H:%M:%S%f%Z",
                            "T%H:%M%Z",
                            "T%H.%M.%S%f%Z",
                            "_%H:%M:%S%f%Z",
                            ":%H:%M:%S%f%Z"};
  std::vector<DateFormat> formats;
  for (const auto& [day_first, month_first] : dates) {
    for (const char* const time : times)
      formats.push_back({day_first + time, month_first.empty() ? "" : month_first + time});
  }
  for (const char* const whole :
       {"%Y%m%d", "%Y%m%d%H%M%S", "%Y%m%dT%H%M%S%f%Z", "%Y%m%d %H%M%S%f%Z", "%Y%m%d %H:%M:%S%f%Z",
        "%Y%m%d %H:%M%Z", "%b %d %H:%M:%S%f%Z %Y", "%b %d %H:%M%Z %Y"})
    formats.push_back({whole});
  return formats;
}

const char* run_strptime(const char* text, const char* format, std::tm& fields) {
  static const locale_t kEnglish = newlocale(LC_ALL_MASK, "C", nullptr);
  return strptime_l(text, format, &fields, kEnglish);
}

// Takes ".25", ",25", "25" or nothing.
double take_fraction(const char*& at) {
  if ((*at == '.' || *at == ',') && is_decimal_digit(at[1])) ++at;
  double fraction = 0;
  for (double unit = 0.1; is_decimal_digit(*at); unit /= 10) fraction += unit * (*at++ - '0');
  return fraction;
}

// Returns seconds east of UTC. The names are those of RFC 2822, and a few more that have only one
// meaning.
long take_zone(const char*& at) {
  static const std::map<std::string_view, long> kHours = {
      {"UTC", 0},  {"GMT", 0},  {"UT", 0},    {"Z", 0},    {"EST", -5}, {"EDT", -4},
      {"CST", -6}, {"CDT", -5}, {"MST", -7},  {"MDT", -6}, {"PST", -8}, {"PDT", -7},
      {"WET", 0},  {"WEST", 1}, {"CET", 1},   {"CEST", 2}, {"EET", 2},  {"EEST", 3},
      {"JST", 9},  {"KST", 9},  {"AEST", 10}, {"AEDT", 11}};
  at += std::strspn(at, " ");
  std::string name;
  for (const char* c = at; (*c | ' ') >= 'a' && (*c | ' ') <= 'z'; ++c)
    name += static_cast<char>(*c & ~' ');
  const auto found = kHours.find(name);
  if (found != kHours.end()) at += name.size();
  if (*at != '+' && *at != '-') return found == kHours.end() ? 0 : 3600 * found->second;

  std::tm fields{};
  if (is_decimal_digit(at[1]) && at[2] == '\0') {  // As in GMT+1, which strptime does not take.
    fields.tm_gmtoff = (*at == '-' ? -3600L : 3600L) * (at[1] - '0');
    at += 2;
  } else if (const char* const end = run_strptime(at, "%z", fields)) {
    at = end;
  }
  return fields.tm_gmtoff;
}

// Without what people add and no format has: a weekday, commas, "of", "at", and ordinals' endings.
std::string without_ornaments(std::string_view text) {
  std::string date(text);
  std::tm ignored{};
  if (const char* const end = run_strptime(date.c_str(), "%a", ignored))
    date.erase(0, date.find_first_not_of("., ", date.find_first_of("., ", end - date.c_str())));
  for (char& c : date) c = c >= 'A' && c <= 'Z' && c != 'T' ? static_cast<char>(c | ' ') : c;
  for (const auto& [from, to] :
       std::initializer_list<std::pair<std::string_view, const char*>>{{"\u202F", " "},
                                                                       {"\u00A0", " "},
                                                                       {"a.m.", "am"},
                                                                       {"p.m.", "pm"},
                                                                       {"sept.", "sep "},
                                                                       {"sept ", "sep "},
                                                                       {"sept-", "sep-"},
                                                                       {", ", " "},
                                                                       {". ", " "},
                                                                       {" of ", " "},
                                                                       {" at ", " "},
                                                                       {" - ", " "}}) {
    for (std::size_t at = 0; (at = date.find(from)) != std::string::npos;)
      date.replace(at, from.size(), to);
  }
  for (std::size_t at = 1; at + 1 < date.size(); ++at) {
    if (!is_decimal_digit(date[at - 1])) continue;
    const std::string two = date.substr(at, 2);
    if (two == "st" || two == "nd" || two == "rd" || two == "th") date.erase(at, 2);
    if (two[0] == 't' && is_decimal_digit(two[1])) date[at] = 'T';
    if (two[0] == ',' && date.find(':') > at) date[at] = ' ';
  }
  return date;
}

}  // namespace

std::optional<double> parse_time(std::string_view text, std::string_view format) {
  if (text.size() > kLongestDate || format.size() > kLongestDate) return std::nullopt;
  std::array<char, kLongestDate + 1> terminated{};
  std::array<char, kLongestDate + 1> piece{};
  std::ranges::copy(text, terminated.begin());
  const char* at = terminated.data();
  std::tm fields{.tm_mday = 1, .tm_year = 70};
  double fraction = 0;
  // strptime reads the format piece by piece: between the two directives that it lacks, and up to
  // each space, which it would let match nothing even within a number.
  while (!format.empty()) {
    const bool in_number =
        at > terminated.data() && is_decimal_digit(at[-1]) && is_decimal_digit(*at);
    if (format[0] == ' ' && in_number) return std::nullopt;
    std::size_t size = 0;
    while (size < format.size() && (size == 0 || format[size] != ' ') &&
           !format.substr(size).starts_with("%f") && !format.substr(size).starts_with("%Z"))
      size += format[size] == '%' && size + 1 < format.size() ? 2 : 1;
    if (size == 0 && format[1] == 'f') fraction = take_fraction(at);
    if (size == 0 && format[1] == 'Z') fields.tm_gmtoff = take_zone(at);
    *std::ranges::copy(format.substr(0, size), piece.begin()).out = '\0';
    if (size > 0) at = run_strptime(at, piece.data(), fields);
    if (at == nullptr) return std::nullopt;
    if (format.substr(0, size).ends_with("%p") && fields.tm_hour <= 12)  // It may lack the hour.
      fields.tm_hour = fields.tm_hour % 12 + ((at[-2] | ' ') == 'p' ? 12 : 0);
    format.remove_prefix(size == 0 ? 2 : size);
  }
  const auto date = std::chrono::year(1900 + fields.tm_year) / (fields.tm_mon + 1) / fields.tm_mday;
  // %Y also takes fewer than four digits.
  if (at != &terminated[text.size()] || !date.ok() || fields.tm_year < -900) return std::nullopt;
  const long seconds = 86400 * std::chrono::sys_days(date).time_since_epoch().count() +
                       3600L * fields.tm_hour + 60L * fields.tm_min + fields.tm_sec;
  return static_cast<double>(seconds - fields.tm_gmtoff) + fraction;
}

Moment parse_date(std::string_view text) {
  static const std::vector<DateFormat> kFormats = usual_formats();
  // A column mostly has one format, so the latest to fit is tried first. No text fits two.
  thread_local std::vector<std::size_t> order;
  if (order.empty()) {
    order.resize(kFormats.size());
    std::iota(order.begin(), order.end(), 0);
  }
  const auto by = [](std::string_view date, const DateFormat& format) -> Moment {
    const std::optional<double> time = parse_time(date, format.day_first);
    return {time, format.month_first.empty() ? time : parse_time(date, format.month_first)};
  };
  const auto fits = [](const Moment& moment) { return moment.day_first || moment.month_first; };
  if (text.size() > kLongestDate) return {};
  if (const Moment moment = by(text, kFormats[order[0]]); fits(moment)) return moment;

  std::string plain = without_ornaments(text);
  // ISO 8601's end of a day, which strptime refuses.
  const std::size_t midnight = std::min(plain.find(" 24:00"), plain.find("T24:00"));
  if (midnight != std::string::npos) plain.replace(midnight + 1, 2, "00");
  for (auto at = order.begin(); at != order.end(); ++at) {
    if (Moment moment = by(plain, kFormats[*at]); fits(moment)) {
      for (std::optional<double>* time : {&moment.day_first, &moment.month_first}) {
        if (*time && midnight != std::string::npos) **time += 86400;
      }
      std::rotate(order.begin(), at, at + 1);
      return moment;
    }
  }
  return {};
}

}  // namespace firth
