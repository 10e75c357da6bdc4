// One vocabulary from the words that each rank has counted in its part of the input.
#pragma once

#include "cluster/channel.h"
#include "corpus/scan.h"
#include "corpus/word_filter.h"

namespace firth {

// The root merges the counts in the order of the ranks, which is that of the input, and chooses for
// all. The scan's account becomes that of the whole input, and on the root its sources do too.
Selection select_jointly(Scan& scan, Spread spread, const WordFilter& filter,
                         const Channel& channel);

}  // namespace firth
