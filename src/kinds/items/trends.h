// What sells changes with the season, and with what is new. Vectors are trained on all the events
// alike, so the present is put in afterwards, as each item's trend.
#pragma once

#include "kinds/items/event_log.h"

namespace firth {

// For each of the first `items`, the logarithm of its share of the recent events over its share of
// all. What counts as recent is whatever foretells the very latest events best. All are zero if the
// times give only each user's own order.
std::vector<float> item_trends(const EventLog& log, std::size_t items, std::size_t threads);

}  // namespace firth
