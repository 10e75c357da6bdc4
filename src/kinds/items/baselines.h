// Lists from simple counts, which a recommender has to beat to be of any use.
#pragma once

#include "formats/attributes.h"
#include "kinds/items/recommender.h"

namespace firth {

class Baselines {
 public:
  using Lists = std::vector<std::vector<Match>>;

  // `had` has each user's distinct items. The rules must outlive this.
  Baselines(const ModelFile& model, AttributeLists had, const ListRules& rules);

  // The items with the most events.
  Lists popular(std::span<const std::size_t> users) const;
  // By the sum of an item's cosines with the user's items, each being the set of its users.
  Lists item_to_item(std::span<const std::size_t> users) const;
  // What the user has had most often, and of those the latest.
  Lists favourites(std::span<const Profile> profiles) const;

 private:
  bool is_allowed(Id item, std::size_t user) const;
  void keep_best(std::vector<Match>& list) const;

  std::size_t items_;
  const ListRules& rules_;
  AttributeLists had_;
  AttributeLists users_of_;   // Each item's.
  std::vector<float> norms_;  // One over the root of their number.
};

}  // namespace firth
