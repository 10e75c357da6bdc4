// Bringing each user's events together on one rank, which the hash of the user's key chooses.
#pragma once

#include "cluster/communicator.h"
#include "formats/events.h"

namespace firth {

// All ranks make each call together. Items are not yet numbered across the ranks, so an event's
// item is a number of this object's own, which `translate` turns into the model's id.
class UserEvents {
 public:
  // `read` is this rank's part of the input, in which items are numbered below `items`.
  UserEvents(Events read, std::size_t items, const Communicator& comm);

  // Sorted by user and then by time, with ties in the input's order.
  std::span<Event> events() { return events_; }

  // Takes one from the count of each of these items, on the rank that read it.
  void uncount(std::span<const Id> items, std::vector<std::uint64_t>& counts) const;
  // From a number for each item that this rank read, such as its new id, those of its events'
  // items.
  std::vector<Id> translate(std::vector<Id> new_ids) const;

 private:
  void exchange(Events read, std::size_t items);

  const Communicator& comm_;
  std::vector<Event> events_;
  std::vector<std::vector<Id>> items_sent_;  // The distinct ones, to each rank.
  std::vector<Id> first_items_ = {0};        // Each rank's items are numbered from here on.
};

}  // namespace firth
