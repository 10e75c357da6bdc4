// The values of a column as groups, fit for a chart or a table.
#pragma once

#include <string>
#include <vector>

#include "formats/column_values.h"

namespace firth {

struct Groups {
  std::vector<std::string> names;
  // If they are numbers or dates, they are in rising order, and these are their least values. The
  // last group may be that of the documents without one, and has no place.
  std::vector<double> places;
  std::vector<Id> of_document;

  bool ordered() const { return !places.empty(); }
};

inline constexpr std::size_t kMostChartGroups = 200;

// Too many numbers become ranges, and dates months or years. Of over `most_names` names, the rarest
// become one.
Groups make_groups(const ColumnValues& column, std::size_t most_names = kMostChartGroups);

}  // namespace firth
