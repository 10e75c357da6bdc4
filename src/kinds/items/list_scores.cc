#include "kinds/items/list_scores.h"

#include <cmath>

#include "base/progress.h"
#include "base/workers.h"
#include "kinds/items/baselines.h"

namespace firth {
namespace {

// Each user costs a pass over all the items, and for the item-to-item counts up to one over all the
// events. So large data are scored on a sample of the users.
constexpr std::size_t kLeastScoredUsers = 2'000;
constexpr std::size_t kMostScoredPairs = 1'000'000'000;
constexpr std::size_t kMostEventsPassed = 5'000'000'000;
constexpr std::size_t kUsersPerProgressStep = 1024;  // Of the slowest baseline.

// A held-out item that the model lacks has no number of its own, so each is a different one.
void keep_wanted(std::vector<Id>& wanted, const History& past, bool repeats) {
  std::ranges::sort(wanted);
  const auto same = [](Id a, Id b) { return a == b && a != kDropped; };
  wanted.erase(std::ranges::unique(wanted, same).begin(), wanted.end());
  if (repeats) return;
  const std::vector<Id> had = items_of({past}, kDropped);
  std::erase_if(wanted, [&](Id item) { return std::ranges::binary_search(had, item); });
}

struct ListTally {
  void add(std::span<const Match> list, std::span<const Id> wanted, std::size_t top) {
    const auto discount = [](std::size_t place) { return 1 / std::log2(place + 2); };
    double hits = 0;
    double gain = 0;
    double ideal = 0;
    for (std::size_t place = 0; place < list.size(); ++place) {
      if (!std::ranges::binary_search(wanted, list[place].id)) continue;
      ++hits;
      gain += discount(place);
    }
    for (std::size_t place = 0; place < std::min(top, wanted.size()); ++place)
      ideal += discount(place);
    sums["hit_rate"] += hits > 0 ? 1 : 0;
    sums["precision"] += hits / static_cast<double>(top);
    sums["recall"] += hits / static_cast<double>(wanted.size());
    sums["ndcg"] += gain / ideal;
  }

  std::map<std::string, double> sums;
};

// The users' items, with none for the guests that are not scored. Empty if that changes nothing.
std::optional<AttributeLists> without_guests(const ModelFile& model, const AttributeLists& had,
                                             std::span<const std::vector<Id>> wanted) {
  if (!StoredLog::is_in(model)) return std::nullopt;
  const StoredLog log(model);
  AttributeLists kept;
  for (Id user = 0; user < had.size(); ++user) {
    const bool left_out = is_guest(log.users()[user]) && wanted[user].empty();
    kept.add({had[user].begin(), left_out ? had[user].begin() : had[user].end()});
  }
  if (kept.ids.size() == had.ids.size()) return std::nullopt;
  return kept;
}

std::vector<std::vector<Id>> split_records(std::span<const Id> ids) {
  std::vector<std::vector<Id>> records(1);
  for (const Id id : ids) {
    id == kEndOfRecord ? void(records.emplace_back()) : records.back().push_back(id);
  }
  records.pop_back();
  return records;
}

// The first release kept one record for each user, whose last item was the one held out.
std::vector<std::vector<Id>> skipgram_records(std::span<const Id> held_out) {
  if (held_out.empty() || held_out[0] == kEndOfRecord)
    return split_records(held_out.subspan(held_out.empty() ? 0 : 1));
  std::vector<std::vector<Id>> records;
  for (const std::vector<Id>& all : split_records(held_out)) {
    if (all.size() < 2) continue;
    records.insert(records.end(), {{all.begin(), all.end() - 2}, {all.end()[-2]}, {all.back()}});
  }
  return records;
}

}  // namespace

std::map<std::string, double> score_lists(const ModelFile& model, const HistoryOfUser& history,
                                          std::vector<std::vector<Id>> wanted,
                                          const ListRules& rules) {
  AttributeLists had;
  std::vector<std::size_t> users;
  for (std::size_t user = 0; user < wanted.size(); ++user) {
    const Profile profile = {history(user)};
    had.add(items_of(profile, model.size()));
    if (!wanted[user].empty()) keep_wanted(wanted[user], profile.past, rules.repeats);
    if (!wanted[user].empty()) users.push_back(user);
  }
  const std::size_t affordable =
      std::min(kMostScoredPairs / model.size(), kMostEventsPassed / (had.ids.size() + 1));
  Random(0, Stream::kFolds).shuffle(users);
  users.resize(std::min(users.size(), std::max(kLeastScoredUsers, affordable)));

  // Guests' baskets can help the item-to-item counts, or drown them, as a wholesaler's do. A
  // baseline should be at its best, so both ways are scored.
  std::optional<Baselines> of_known_users;
  if (auto kept = without_guests(model, had, wanted))
    of_known_users.emplace(model, std::move(*kept), rules);
  const Baselines baselines(model, std::move(had), rules);
  std::map<std::string, ListTally> tallies;
  ProgressCounter progress(Progress::Stage::kScoring, users.size());
  ItemRecommender recommender(model, rules, users.size());
  for (std::size_t first = 0; first < users.size(); first += recommender.batch()) {
    const auto some =
        std::span(users).subspan(first, std::min(recommender.batch(), users.size() - first));
    std::vector<Profile> profiles;
    for (const std::size_t user : some) profiles.push_back({history(user)});
    const auto add = [&](const std::string& prefix, const Answers& lists, std::size_t from = 0) {
      for (std::size_t i = 0; i < lists.size(); ++i)
        tallies[prefix].add(lists[i], wanted[some[from + i]], rules.top);
    };
    add("", recommender.recommend(profiles));
    add("popular_", baselines.popular(some));
    if (rules.repeats) add("favourites_", baselines.favourites(profiles));
    for (std::size_t from = 0; from < some.size(); from += kUsersPerProgressStep) {
      const auto few = some.subspan(from, std::min(kUsersPerProgressStep, some.size() - from));
      add("item_to_item_", baselines.item_to_item(few), from);
      if (of_known_users) add("without_guests", of_known_users->item_to_item(few), from);
      progress.add(few.size());
    }
  }
  if (auto other = tallies.extract("without_guests");
      other && other.mapped().sums["ndcg"] > tallies["item_to_item_"].sums["ndcg"])
    tallies["item_to_item_"] = other.mapped();
  const auto count = static_cast<double>(users.size());
  std::map<std::string, double> scores = {{"users", count}};
  for (const auto& [prefix, tally] : tallies) {
    for (const auto& [name, sum] : tally.sums) scores[prefix + name] = sum / count;
  }
  return scores;
}

std::map<std::string, double> score_held_out_items(const ModelFile& model,
                                                   std::span<const Id> held_out,
                                                   std::size_t threads) {
  const ListRules rules = {{10, {model.size()}, threads}, false};
  if (StoredLog::is_in(model)) {
    const StoredLog log(model);
    std::vector<std::vector<Id>> wanted = split_records(held_out);
    wanted.resize(log.users().size());
    return score_lists(
        model, [&](std::size_t user) { return log[user]; }, std::move(wanted), rules);
  }
  const std::vector<std::vector<Id>> records = skipgram_records(held_out);
  std::vector<std::vector<Id>> wanted;
  for (std::size_t at = 2; at < records.size(); at += 3) wanted.push_back(records[at]);
  const auto history = [&](std::size_t user) {
    History past;
    for (const Id item : records[3 * user]) past.push_back({0, item});
    for (const Id item : records[3 * user + 1]) past.push_back({1, item});
    return past;
  };
  return score_lists(model, history, std::move(wanted), rules);
}

}  // namespace firth
