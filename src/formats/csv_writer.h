// Writing numbers and users' text into a table that a spreadsheet may open.
#pragma once

#include <array>
#include <charconv>
#include <string>
#include <string_view>

namespace firth {

// Text that a spreadsheet would run as a formula gets an apostrophe first.
inline std::string defused(std::string_view text) {
  const std::size_t first = text.find_first_not_of(' ');
  const bool formula = first != std::string_view::npos && text.find_first_of("=+-@\t\r") == first;
  return (formula ? "'" : "") + std::string(text);
}

// A signed whole number is no formula.
inline bool is_negative_number(std::string_view text) {
  return text.size() > 1 && text[0] == '-' &&
         text.find_first_not_of("0123456789", 1) == std::string_view::npos;
}

// Defused, and quoted where need be.
inline std::string csv_cell(std::string_view text) {
  if (text.find_first_of(",;\"\t\r\n") == std::string_view::npos) return defused(text);
  std::string cell = "\"";
  for (const char c : defused(text)) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

inline std::string csv_id(std::string_view id) {
  return is_negative_number(id) ? std::string(id) : csv_cell(id);
}

// For a file whose readers know no quotes. A spreadsheet would take them off, and run what is
// within.
inline std::string tsv_id(std::string_view id) {
  if (id.starts_with('"')) return "'" + std::string(id);
  return is_negative_number(id) ? std::string(id) : defused(id);
}

// Each has the fewest digits that read back as the same float.
template <class Numbers>
std::string numbers_text(const Numbers& values, char separator = ',') {
  std::string text;
  std::array<char, 32> number{separator};
  for (const auto value : values) {
    text.append(number.begin() + (text.empty() ? 1 : 0),
                std::to_chars(number.begin() + 1, number.end(), static_cast<float>(value)).ptr);
  }
  return text;
}

}  // namespace firth
