#include "kinds/items/next_item_scores.h"

#include <algorithm>
#include <cmath>

#include "base/random.h"
#include "search/neighbours.h"

namespace firth {

constexpr std::size_t kRecommended = 10;
// Each user costs a pass over all the items, so a large catalogue is scored on a sample of them.
constexpr std::size_t kLeastScoredUsers = 5'000;
constexpr std::size_t kMostScoredPairs = 1'000'000'000;

std::map<std::string, double> score_next_items(const ModelFile& model, const Corpus& corpus,
                                               std::size_t threads) {
  std::map<std::string, double> scores = {
      {"hit_rate", 0}, {"ndcg", 0}, {"popular_hit_rate", 0}, {"popular_ndcg", 0}};
  const auto credit = [&](const std::string& prefix, std::size_t place) {
    scores[prefix + "hit_rate"] += 1;
    scores[prefix + "ndcg"] += 1 / std::log2(place + 2);
  };
  std::vector<Question> questions;
  std::vector<Id> wanted;
  double users = 0;
  std::size_t to_score = std::max(kLeastScoredUsers, kMostScoredPairs / model.size());
  Random random(0, Stream::kFolds);
  std::size_t left = std::ranges::count(corpus.held_out, kEndOfRecord);
  for (std::span<const Id> rest = corpus.held_out; rest.size() > 2; --left) {
    const auto end = std::find(rest.begin() + 2, rest.end() - 1, kEndOfRecord);
    std::vector<Id> seen(rest.begin(), end - 1);
    const Id before = seen.back();
    const Id last = end[-1];
    rest = {end + 1, rest.end()};
    if (left > to_score && random.below(left) >= to_score) continue;
    to_score -= to_score > 0 ? 1 : 0;
    ++users;
    std::ranges::sort(seen);
    seen.erase(std::ranges::unique(seen).begin(), seen.end());
    if (last >= model.size() || std::ranges::binary_search(seen, last)) continue;
    // Keys are in order of popularity.
    const std::size_t place = last - (std::ranges::lower_bound(seen, last) - seen.begin());
    if (place < kRecommended) credit("popular_", place);
    if (before >= model.size()) continue;
    questions.push_back({.plus = {before}, .unwanted = std::move(seen)});
    wanted.push_back(last);
  }
  const auto answers = find_neighbours(model, questions, kRecommended, {model.size()}, threads);
  for (std::size_t q = 0; q < answers.size(); ++q) {
    const auto hit = std::ranges::find(answers[q], wanted[q], &Match::id);
    if (hit != answers[q].end()) credit("", hit - answers[q].begin());
  }
  for (auto& [name, score] : scores) score /= users;
  scores["users"] = users;
  return scores;
}

}  // namespace firth
