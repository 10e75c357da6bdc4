// The effect of each covariate on each topic's share of a document, with the other covariates held
// fixed: least squares on the final assignments, with HC3 standard errors (MacKinnon and White,
// 1985). The intervals therefore take the topics and the assignments as known.
#pragma once

#include "firth/monitor.h"
#include "model/topic_tables.h"

namespace firth {

// A level of a category, against the documents of all its other levels; or one more unit of a
// number, or one more year of a date.
struct Effect {
  std::string covariate;
  std::string level;  // For a number "per unit", and for a date "per year".
  bool is_level;
  std::uint64_t documents;
  // For each topic.
  std::vector<double> change;       // Of its share.
  std::vector<double> margin;       // Half the width of the 95% interval.
  std::vector<double> coefficient;  // The same contrast in the logarithm of its prior weight.
};

// A covariate that the earlier ones partly determine is left out, with a warning.
std::vector<Effect> estimate_effects(const TopicTables& tables, const Monitor& monitor);

}  // namespace firth
