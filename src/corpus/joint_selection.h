// One account and one vocabulary from what each rank has found in its part of the input.
#pragma once

#include "cluster/communicator.h"
#include "corpus/hashed_counts.h"
#include "corpus/text_scanner.h"
#include "vocab/word_filter.h"

namespace firth {

// The scan's account becomes that of the whole input, and on the root its sources, warnings, ids
// and columns do too. Its words stay the rank's own.
void merge_scans(Scan& scan, const Communicator& comm);

}  // namespace firth
