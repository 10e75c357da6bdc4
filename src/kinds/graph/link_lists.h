// Each node's likeliest new links, by the link model.
#pragma once

#include "kinds/recommendation.h"

namespace firth {

// The request's inputs list nodes. A match's score is the log-odds of the link.
Account recommend_links(const RecommendRequest& request, const TakeList& take);

}  // namespace firth
