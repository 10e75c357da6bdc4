// A typed cell as the text or the number that a job needs.
#pragma once

#include <cmath>

#include "base/parse.h"
#include "firth/records.h"

namespace firth {

inline bool is_missing(const Cell& cell) {
  if (const auto* const text = std::get_if<std::string_view>(&cell)) return text->empty();
  if (const auto* const real = std::get_if<double>(&cell)) return std::isnan(*real);
  return std::holds_alternative<std::monostate>(cell);
}

// Empty if the cell is missing. The result may be a view of `buffer`.
std::string_view text_of(const Cell& cell, std::string& buffer);

// None for a time, and for text that is no number.
inline std::optional<double> number_of(const Cell& cell) {
  if (const auto* const text = std::get_if<std::string_view>(&cell))
    return parse_number<double>(*text);
  if (const auto* const whole = std::get_if<std::int64_t>(&cell))
    return static_cast<double>(*whole);
  if (const auto* const real = std::get_if<double>(&cell)) return *real;
  return std::nullopt;
}

}  // namespace firth
