// Reading numbers from text, strictly and whatever the locale.
#pragma once

#include <charconv>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string_view>

namespace firth {

// The number that the whole text spells in decimal, if it does. NaN and infinity are numbers here.
template <class T>
std::optional<T> parse_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  T value{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return value;
}

// Also takes "1e6" and "12.0", as far as a double is exact.
inline std::optional<std::int64_t> parse_integer(std::string_view text) {
  if (const auto exact = parse_number<std::int64_t>(text)) return exact;
  const auto real = parse_number<double>(text);
  if (!real || std::trunc(*real) != *real || std::abs(*real) > 0x1p53) return std::nullopt;
  return static_cast<std::int64_t>(*real);
}

}  // namespace firth
