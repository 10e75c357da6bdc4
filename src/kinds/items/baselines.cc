#include "kinds/items/baselines.h"

#include <cmath>
#include <numeric>

#include "base/workers.h"

namespace firth {

Baselines::Baselines(const ModelFile& model, AttributeLists had, const ListRules& rules)
    : items_(model.size()), rules_(rules), had_(std::move(had)) {
  std::vector<std::uint64_t>& offsets = users_of_.offsets;
  offsets.resize(items_ + 1);
  for (const Id item : had_.ids) ++offsets[item];
  for (std::size_t item = 0; item < items_; ++item)
    norms_.push_back(1 / std::sqrt(std::max(1.0F, static_cast<float>(offsets[item]))));
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  users_of_.ids.resize(had_.ids.size());
  for (auto user = static_cast<Id>(had_.size()); user-- > 0;) {
    for (const Id item : had_[user]) users_of_.ids[--offsets[item]] = user;
  }
}

bool Baselines::is_allowed(Id item, std::size_t user) const {
  return rules_.among.has(item) &&
         (rules_.repeats || !std::ranges::binary_search(had_[user], item));
}

void Baselines::keep_best(std::vector<Match>& list) const {
  const std::size_t size = std::min(list.size(), rules_.top);
  std::ranges::partial_sort(list, list.begin() + static_cast<std::ptrdiff_t>(size), better);
  list.resize(size);
  list.shrink_to_fit();
}

// Keys are in order of popularity.
Baselines::Lists Baselines::popular(std::span<const std::size_t> users) const {
  Lists lists;
  for (const std::size_t user : users) {
    std::vector<Match>& list = lists.emplace_back();
    for (std::size_t i = 0; i < rules_.among.count && list.size() < rules_.top; ++i) {
      if (is_allowed(rules_.among[i], user)) list.push_back({rules_.among[i], 0});
    }
  }
  return lists;
}

// The sum goes through the other users, so no table of pairs of items is needed.
Baselines::Lists Baselines::item_to_item(std::span<const std::size_t> users) const {
  Lists lists(users.size());
  run_workers(rules_.threads, [&](std::size_t worker, const std::stop_token& stop) {
    std::vector<float> likeness(had_.size());
    std::vector<float> sums(items_);
    std::vector<Id> others;
    for (std::size_t i = worker; i < users.size() && !stop.stop_requested(); i += rules_.threads) {
      for (const Id item : had_[users[i]]) {
        for (const Id other : users_of_[item]) {
          if (likeness[other] == 0) others.push_back(other);
          likeness[other] += norms_[item];
        }
      }
      for (const Id other : others) {
        const float weight = std::exchange(likeness[other], 0);
        for (const Id item : had_[other]) sums[item] += weight;
      }
      others.clear();
      for (const Id item : had_[users[i]]) sums[item] *= rules_.repeats ? 1 : 0;
      for (Id item = 0; item < items_; ++item) {
        const float sum = std::exchange(sums[item], 0);
        if (sum > 0 && rules_.among.has(item)) lists[i].push_back({item, sum * norms_[item]});
      }
      keep_best(lists[i]);
    }
  });
  return lists;
}

Baselines::Lists Baselines::favourites(std::span<const Profile> profiles) const {
  Lists lists;
  for (const Profile& profile : profiles) {
    std::map<Id, float> counts;
    for (float place = 0; const UserEvent& event : profile.past) {
      if (event.item >= items_ || !rules_.among.has(event.item)) continue;
      float& count = counts[event.item];
      count = std::floor(count) + 1 + place++ / static_cast<float>(2 * profile.past.size());
    }
    std::vector<Match>& list = lists.emplace_back();
    for (const auto& [item, count] : counts) list.push_back({item, count});
    keep_best(list);
  }
  return lists;
}

}  // namespace firth
