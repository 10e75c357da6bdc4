// Events made ready for --method history. Users and items are put in an order of their own, so the
// model does not depend on the order of a table that has times.
#pragma once

#include "kinds/kind.h"

namespace firth {

// Each rank reads a part of the events. The root joins them to those of the --init model, chooses
// the items, and gives every rank the result. `Corpus::held_out` has, for each user of the log, the
// items that were held out and then `kEndOfRecord`.
Corpus read_histories(const ItemOptions& options, const ReadRequest& request);

}  // namespace firth
