// A table of events, each a user's meeting with an item at some time.
#pragma once

#include "formats/row_tally.h"
#include "formats/table.h"

namespace firth {

struct Event {
  double time;  // In seconds; 0 if the table has no times.
  Id user;
  Id item;
};

// The user, the item and the time.
std::vector<Column> event_columns(const ItemOptions& options);

// By user and then by time, with ties in the input's order. Items are the tally's keys.
std::vector<Event> read_events(std::span<const Path> inputs, const ItemOptions& options,
                               RowTally& tally, const Monitor& monitor);

}  // namespace firth
