#include "formats/cell.h"

#include <fmt/chrono.h>

namespace firth {
namespace {

std::string time_text(double seconds) {
  if (!(std::abs(seconds) < 2e11)) return fmt::to_string(seconds);  // Past the year 8000.
  const double whole = std::floor(seconds);
  const std::tm fields = fmt::gmtime(static_cast<std::time_t>(whole));
  if (std::fmod(seconds, 86400) == 0) return fmt::format("{:%Y-%m-%d}", fields);
  const std::string text = fmt::format("{:%Y-%m-%d %H:%M:%S}", fields);
  return whole == seconds ? text : text + fmt::format("{:.6f}", seconds - whole).substr(1);
}

}  // namespace

std::string_view text_of(const Cell& cell, std::string& buffer) {
  if (const auto* const text = std::get_if<std::string_view>(&cell)) return *text;
  if (is_missing(cell)) return "";
  if (const auto* const time = std::get_if<Timestamp>(&cell))
    return buffer = time_text(time->seconds);
  const auto* const real = std::get_if<double>(&cell);
  // pandas turns a column of whole numbers into floats as soon as one is missing.
  if (real != nullptr && (std::trunc(*real) != *real || std::abs(*real) >= 0x1p63))
    return buffer = fmt::to_string(*real);
  const fmt::format_int digits(real == nullptr ? std::get<std::int64_t>(cell)
                                               : static_cast<std::int64_t>(*real));
  return buffer.assign(digits.data(), digits.size());
}

}  // namespace firth
