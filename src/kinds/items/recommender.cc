#include "kinds/items/recommender.h"

#include <cmath>
#include <numeric>

#include "base/workers.h"
#include "kinds/items/history_spec.h"
#include "model/vector_tables.h"

namespace firth {
namespace {

// Empty for a model of skip-gram.
std::span<const float> item_biases(const ModelFile& model) {
  if (!model.has(kBiasesTensor)) return {};
  return model.table<float>(kBiasesTensor, model.size()).all();
}

class HistoryScorer {
 public:
  explicit HistoryScorer(const ModelFile& model)
      : vectors_(vector_table(model)), trained_(trained_flags(model)), biases_(item_biases(model)) {
    const TensorView<float> ages = model.table<float>(kAgesTensor, kAges);
    // Vectors also learn users' habits, and so overstate how sure they are of anything new.
    const float trust = 1 - std::min(0.7F, model.table<float>(kRepeatShareTensor, 1)[0]);
    for (std::size_t age = 0; age < kAges; ++age)
      age_weights_[age] = trust * std::exp(ages.row(age)[0]);
  }

  std::vector<float> pool(const Profile& profile) const {
    const auto is_usable = [&](const UserEvent& event) {
      return event.item < trained_.size() && trained_[event.item] != 0;
    };
    History past;
    History open;
    std::ranges::copy_if(profile.past, std::back_inserter(past), is_usable);
    for (const Id item : profile.basket) {
      if (is_usable({0, item})) open.push_back({0, item});
    }
    Baskets baskets;
    const Range earlier = baskets.add_user(past, trained_.size());
    const Range last = baskets.add_user(open, trained_.size());
    std::vector<HistoryExamples::Member> bag;
    baskets.add_bag(earlier, open.empty() ? Baskets::Picks() : baskets.all_of(last.first), nullptr,
                    bag);
    std::vector<float> sum(vectors_.width());
    for (const auto& [item, weight, age] : bag) {
      const std::span<const float> row = vectors_.row(item);
      const float scale = weight * age_weights_[age];
      for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += scale * row[i];
    }
    return sum;
  }

  // People buy again what they have bought often and lately, which a bag of vectors blurs. So such
  // an item's odds are multiplied by a power of 1 + n, for a count n in which old baskets fade.
  void add_repeats(const Profile& profile, std::span<const float> user, const ListRules& rules,
                   std::vector<Match>& list) const {
    constexpr float kHabitPower = 5;
    constexpr float kFading = 0.97F;  // For each later basket.
    std::map<Id, float> counts;
    float weight = 1;
    for (std::span<const UserEvent> rest = profile.past; !rest.empty(); weight *= kFading) {
      const auto basket = last_basket(rest);
      rest = rest.first(rest.size() - basket.size());
      for (const UserEvent& event : basket) counts[event.item] += weight;
    }
    for (const Id item : profile.basket) counts.erase(item);
    for (const auto& [item, count] : counts) {
      if (item >= trained_.size() || trained_[item] == 0 || !rules.among.has(item)) continue;
      const std::span<const float> row = vectors_.row(item);
      const float score = std::inner_product(row.begin(), row.end(), user.begin(), biases_[item]) +
                          kHabitPower * std::log1p(count);
      if (!std::isnan(score)) list.push_back({item, score});
    }
    std::ranges::sort(list, better);
    list.resize(std::min(list.size(), rules.top));
  }

 private:
  TensorView<float> vectors_;
  TensorView<std::uint8_t> trained_;
  std::span<const float> biases_;
  std::array<float, kAges> age_weights_{};
};

}  // namespace

ItemRecommender::ItemRecommender(const ModelFile& model, const ListRules& rules, std::size_t lists)
    : model_(model), rules_(rules), searcher_(model, item_biases(model), rules, lists) {}

Answers ItemRecommender::nearest_to_last_baskets(std::span<const Profile> profiles) {
  std::vector<Question> questions(profiles.size());
  for (std::size_t i = 0; i < profiles.size(); ++i) {
    std::vector<Id> last = profiles[i].basket;
    if (last.empty()) {
      for (const UserEvent& event : last_basket(profiles[i].past)) last.push_back(event.item);
    }
    for (const Id item : last) {
      if (item < model_.size()) questions[i].add_unit(vector_table(model_).row(item), 1);
    }
    questions[i].unwanted =
        items_of(rules_.repeats ? Profile{{}, profiles[i].basket} : profiles[i], model_.size());
  }
  auto lists = searcher_.find(questions);
  for (std::size_t i = 0; i < lists.size(); ++i) {
    if (questions[i].offset.empty()) lists[i].clear();
  }
  return lists;
}

Answers ItemRecommender::recommend(std::span<const Profile> profiles) {
  if (!model_.has(kBiasesTensor)) return nearest_to_last_baskets(profiles);
  const HistoryScorer scorer(model_);
  std::vector<Question> questions(profiles.size());
  for_each_index(profiles.size(), rules_.threads, [&](std::size_t i) {
    questions[i] = {.offset = scorer.pool(profiles[i]),
                    .unwanted = items_of(profiles[i], model_.size())};
  });
  auto lists = searcher_.find(questions);
  if (!rules_.repeats) return lists;
  for_each_index(profiles.size(), rules_.threads, [&](std::size_t i) {
    scorer.add_repeats(profiles[i], questions[i].offset, rules_, lists[i]);
  });
  return lists;
}

std::vector<Id> items_of(const Profile& profile, std::size_t known) {
  std::vector<Id> items = profile.basket;
  for (const UserEvent& event : profile.past) items.push_back(event.item);
  std::ranges::sort(items);
  items.erase(std::ranges::unique(items).begin(), items.end());
  items.erase(std::ranges::lower_bound(items, known), items.end());
  return items;
}

}  // namespace firth
