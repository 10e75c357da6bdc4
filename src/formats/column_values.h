// A column that describes the records, such as their group or date, and what its cells stand for.
#pragma once

#include <optional>
#include <vector>

#include "base/key_table.h"

namespace firth {

// As the name of a column, it gives a file that is no table the name of its folder.
inline constexpr std::string_view kFolderColumn = "folder";

struct ColumnValues {
  ColumnValues() { values.add(""); }

  void push_back(std::string_view value) { value_of.push_back(values.add(value)); }

  KeyTable values;           // The distinct ones. The empty one is number 0.
  std::vector<Id> value_of;  // For each record.
};

struct ParsedValues {
  std::vector<double>
      numbers;  // For each distinct value. NaN if it is missing, such as NA, or bad.
  std::size_t good = 0;
  std::vector<Id> bad;

  bool is_whole() const { return good > 0 && bad.empty(); }
};

ParsedValues parse_as_numbers(const KeyTable& values);
// Seconds since 1970. A date such as 01/02/2024 is bad unless the others tell its order.
ParsedValues parse_as_dates(const KeyTable& values);

// The day of such a time, as 2024-12-31.
std::string iso_day(double seconds);

}  // namespace firth
