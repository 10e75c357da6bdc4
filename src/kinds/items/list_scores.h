// How well a model's lists foretell what its users took next, beside lists from simple counts.
#pragma once

#include "kinds/items/recommender.h"

namespace firth {

using HistoryOfUser = std::function<History(std::size_t user)>;

// `wanted` has, for every user whose history the model was trained on, the items that came later.
// Without `repeats`, those that the user had before are left out, and so is a user left with none.
// docs/items.md gives the names of the scores.
std::map<std::string, double> score_lists(const ModelFile& model, const HistoryOfUser& history,
                                          std::vector<std::vector<Id>> wanted,
                                          const ListRules& rules);

// The same for `Corpus::held_out`, as either method's reader has written it.
std::map<std::string, double> score_held_out_items(const ModelFile& model,
                                                   std::span<const Id> held_out,
                                                   std::size_t threads);

}  // namespace firth
