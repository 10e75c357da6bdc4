// `firth recommend` and `firth eval --events`, for a model of items.
#pragma once

#include "kinds/recommendation.h"

namespace firth {

Account list_items(const RecommendRequest& request, const TakeList& take);
std::map<std::string, double> score_later_events(const RecommendRequest& request);

}  // namespace firth
