// One vocabulary from the words that each rank has counted in its part of the input.
#pragma once

#include "cluster/communicator.h"
#include "corpus/hashed_counts.h"
#include "corpus/text_scanner.h"
#include "vocab/word_filter.h"

namespace firth {

// The selection is the same as if one rank had read the whole input. The scan's account becomes
// that of the whole input, and on the root its sources, warnings and ids do too.
Selection select_jointly(Scan& scan, Spread spread, const WordFilter& filter,
                         const Communicator& comm);

}  // namespace firth
