// The words that speak most for each of a classifier's labels.
#pragma once

#include "classify/tables.h"

namespace firth {

struct StrongWord {
  Id word;
  float strength;  // In log-odds, for a text of that word alone.
};

// For each of the first `labels` labels, strongest first. Only the commonest words compete.
std::vector<std::vector<StrongWord>> strongest_words(const ClassifierTables& tables,
                                                     std::size_t labels, std::size_t top);

}  // namespace firth
