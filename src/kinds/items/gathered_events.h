// Bringing to the root what each rank has read of the events.
#pragma once

#include "formats/events.h"

namespace firth {

void write_key_table(const KeyTable& keys, Writer& message);
// Reads such a table, and returns the ids that its keys have among `keys`.
std::vector<Id> add_sent_keys(Reader& message, KeyTable& keys);

// All ranks call these two together, and the others are left with nothing.

// The root's `items` gain the other ranks' keys, and its `names` theirs, where it has none.
void gather_names(KeyTable& items, std::vector<std::string>& names, const Communicator& comm);
// The root gets the events, in the input's order, as if it had read them all.
void gather_events(KeyTable& items, Events& read, const Communicator& comm);

}  // namespace firth
