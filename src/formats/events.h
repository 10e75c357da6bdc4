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

// The names of columns by their roles, as an account gives them.
using ColumnNames = std::map<std::string, std::string>;

// The user, the item, the time, the basket, the weight and the item's name. The `preferred` names
// go before the usual ones.
std::vector<Column> event_columns(const ItemOptions& options, ColumnNames preferred = {});

// A guest's basket counts as a user, whose key is this character and then the basket's id. In a
// table with no column of users, all baskets are guests'.
inline constexpr char kGuestMark = '\0';

struct Events {
  std::vector<Event> events;  // In the input's order. Items are the tally's keys.
  KeyTable users;
  bool timed = false;
  bool users_are_baskets = false;  // As the name of their column shows.
  // Each of these two is empty, or has an entry for each event.
  std::vector<std::uint64_t> baskets;  // The hash of the basket's id, or 0.
  std::vector<float> weights;
  std::vector<std::string> names;  // Each item's first, up to the last item that has one.

  // Adds events whose users and items have those ids here.
  void append(std::span<const Event> more, std::span<const Id> user_ids,
              std::span<const Id> item_ids, std::span<const std::uint64_t> their_baskets,
              std::span<const float> their_weights);
};

// Reads this rank's part. All ranks call it together, to agree on how the times are written. Rows
// that lack an item or a time, or both a user and a basket, are dropped.
Events read_events(const InputPart& part, const ItemOptions& options, RowTally& tally,
                   const Communicator& comm, const ColumnNames& preferred = {});

}  // namespace firth
