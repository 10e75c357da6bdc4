// The nearest keys of every key, one by one or as a CSV table.
#pragma once

#include "io/output.h"
#include "search/search.h"

namespace firth {

// Ranks count from 1. Untrained keys get no neighbours.
void for_each_neighbour(const ModelFile& model, const SearchRules& rules,
                        const std::function<void(Id key, std::size_t rank, Match)>& visit);
void write_neighbours(const ModelFile& model, const SearchRules& rules, Output& output);

}  // namespace firth
