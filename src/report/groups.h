// The values of a column as a few groups, fit for a chart.
#pragma once

#include <string>
#include <vector>

#include "report/records.h"

namespace firth {

struct Groups {
  std::vector<std::string> names;
  bool ordered = false;  // They are numbers or dates, in rising order.
  std::vector<Id> of_document;
};

// Too many numbers become ranges, and dates months or years. Of too many names, the rarest become
// one.
Groups make_groups(const Records& records);

}  // namespace firth
