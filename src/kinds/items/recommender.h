// Lists of items for users, from a model of either method.
#pragma once

#include "kinds/items/event_log.h"
#include "search/searcher.h"

namespace firth {

// What a list goes by. Items that the model lacks may be among the past ones, and are passed over.
struct Profile {
  History past;
  std::vector<Id> basket;  // That is being filled. Its items are never recommended.
};

struct ListRules : SearchRules {
  bool repeats;
};

// With --method history, an item's score is its bias plus the dot product of its vector with the
// user's bag. A model of skip-gram gives the items nearest to the user's last basket.
class ItemRecommender {
 public:
  // `lists` is how many it will be asked for in all.
  ItemRecommender(const ModelFile& model, const ListRules& rules, std::size_t lists);

  std::size_t batch() const { return searcher_.batch(); }  // The profiles to pass at once.
  Answers recommend(std::span<const Profile> profiles);

 private:
  Answers nearest_to_last_baskets(std::span<const Profile> profiles);

  const ModelFile& model_;
  ListRules rules_;
  Searcher searcher_;
};

// The distinct items below `known` that the profile has, in order.
std::vector<Id> items_of(const Profile& profile, std::size_t known);

}  // namespace firth
