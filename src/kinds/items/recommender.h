// Lists of items for users, from a model of either method.
#pragma once

#include "kinds/items/event_log.h"
#include "search/neighbours.h"

namespace firth {

// What a list goes by. Items that the model lacks may be among the past ones, and are passed over.
struct Profile {
  History past;
  std::vector<Id> basket;  // That is being filled. Its items are never recommended.
};

struct ListRules {
  std::size_t top;
  Among among;
  bool repeats;
  std::size_t threads;
};

// With --method history, an item's score is its bias plus the dot product of its vector with the
// user's bag. A model of skip-gram gives the items nearest to the user's last basket.
std::vector<std::vector<Match>> recommend_items(const ModelFile& model,
                                                std::span<const Profile> profiles,
                                                const ListRules& rules);

// The distinct items below `known` that the profile has, in order.
std::vector<Id> items_of(const Profile& profile, std::size_t known);

}  // namespace firth
