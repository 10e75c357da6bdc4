// Writing users' text into a CSV table.
#pragma once

#include <string>
#include <string_view>

namespace firth {

// Quoted where need be. Text that a spreadsheet would run as a formula gets an apostrophe first.
inline std::string csv_cell(std::string_view text) {
  std::string cell = text.find_first_of("=+-@\t\r") == 0 ? "'" : "";
  if (text.find_first_of(",;\"\r\n") == std::string_view::npos) return cell.append(text);
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return '"' + cell + '"';
}

// A signed whole number is no formula, and stays as it is.
inline std::string csv_id(std::string_view id) {
  const bool number = id.size() > 1 && id[0] == '-' &&
                      id.find_first_not_of("0123456789", 1) == std::string_view::npos;
  return number ? std::string(id) : csv_cell(id);
}

}  // namespace firth
