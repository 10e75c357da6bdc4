// The nearest keys of every key, as a CSV table.
#pragma once

#include "io/output.h"
#include "query/neighbours.h"

namespace firth {

// Untrained keys get no rows.
void write_neighbours(const ModelFile& model, std::size_t top, Among among, std::size_t threads,
                      Output& output);

}  // namespace firth
