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

struct Events {
  std::vector<Event> events;  // In the input's order. Items are the tally's keys.
  KeyTable users;
};

// Reads this rank's part. All ranks call it together, to agree on how the times are written. Rows
// that lack a user, an item or a time are dropped.
Events read_events(const InputPart& part, const ItemOptions& options, RowTally& tally,
                   const Communicator& comm);

}  // namespace firth
