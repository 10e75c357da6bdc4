#include "kinds/items/item_lists.h"

#include "kinds/items/list_scores.h"
#include "text/word_breaker.h"

namespace firth {
namespace {

ListRules rules_of(const RecommendRequest& request) {
  return {request.search, request.options.repeats};
}

// A request's events. Items have the numbers that they have in the model's log, or else later ones.
struct GivenEvents {
  GivenEvents(const RecommendRequest& request, const StoredLog* stored, bool order_matters) {
    const RecommendOptions& given = request.options;
    ItemOptions options;
    options.encoding = given.encoding;
    options.user_column = given.user_column;
    options.item_column = given.item_column;
    options.time_column = given.time_column;
    options.basket_column = given.basket_column;
    options.weight_column = given.weight_column;
    options.time_format = given.time_format;
    options.date_order = given.date_order;
    options.separator = given.separator;
    options.header = given.header;
    options.quoting = given.quoting;
    if (!order_matters) options.window = ItemOptions::kWholeSequence;

    const ModelFile& model = request.model;
    ColumnNames columns = model.account().columns;
    columns.erase("name");
    const Communicator alone{Group()};
    RowTally tally(request.monitor);
    Events read = read_events(divide_tables(request.inputs, options.encoding, alone), options,
                              tally, alone, columns);
    tally.report_warnings();
    account = tally.scan.account;
    timed = read.timed;

    const Vocabulary& items = tally.scan.words;
    const std::size_t unheard_of =
        model.size() + (stored == nullptr ? 0 : stored->rare_items().size());
    std::vector<Id> ids(items.size());
    for (Id item = 0; item < items.size(); ++item) {
      const auto known = model.find(items.keys[item]);
      const auto rare =
          known || stored == nullptr ? std::nullopt : stored->rare_items().find(items.keys[item]);
      ids[item] = known.value_or(rare ? model.size() + *rare : unheard_of + item);
      if (!known) account.dropped["unknown_item"] += items.counts[item];
    }
    if (std::ranges::min(ids) >= model.size()) {
      warn(request.monitor, "none of the events' items is in {}, whose ids are such as {}",
           model.name(), excerpt(model.key(0)));
    }
    for (Event& event : read.events) event.item = ids[event.item];
    log = group_by_user(std::move(read));
    account.seconds.read = request.stopwatch.seconds();
  }

  EventLog log;
  bool timed = false;
  Account account;
};

// Gathers users into batches, and hands on their lists.
class Lister {
 public:
  Lister(const RecommendRequest& request, const TakeList& take, std::size_t lists)
      : request_(request), take_(take), recommender_(request.model, rules_of(request), lists) {}

  void add(std::string_view user, Profile profile) {
    const auto is_known = [&](const UserEvent& event) {
      return event.item < request_.model.size();
    };
    if (profile.basket.empty() && std::ranges::none_of(profile.past, is_known)) ++blank_;
    users_.push_back(user.substr(is_guest(user) ? 1 : 0));
    profiles_.push_back(std::move(profile));
    if (users_.size() >= recommender_.batch()) flush();
  }

  void finish(Account& account) {
    flush();
    account.events["lists"] = done_;
    if (blank_ == 0) return;
    account.events["lists_without_history"] = blank_;
    warn(request_.monitor, "{} of {} {} {}", blank_, plural(done_, "list"),
         blank_ == 1 ? "has no item of the model to go by, and is"
                     : "have no item of the model to go by, and are",
         StoredLog::is_in(request_.model) ? "of what is popular" : "empty");
  }

 private:
  void flush() {
    const auto lists = recommender_.recommend(profiles_);
    for (std::size_t i = 0; i < lists.size(); ++i) take_(users_[i], lists[i]);
    done_ += lists.size();
    users_.clear();
    profiles_.clear();
  }

  const RecommendRequest& request_;
  const TakeList& take_;
  ItemRecommender recommender_;
  std::size_t done_ = 0;
  std::size_t blank_ = 0;
  std::vector<std::string_view> users_;
  std::vector<Profile> profiles_;
};

[[noreturn]] void fail_without_users(const ModelFile& model, std::string_view remedy) {
  fail<DataError>(
      "{} knows no users{}; {}", model.name(),
      StoredLog::is_in(model) ? "" : advice(", since it was not trained with --method history"),
      remedy);
}

Account list_for_one(const RecommendRequest& request, const StoredLog* stored,
                     const TakeList& take) {
  const auto& [model, options] = std::tie(request.model, request.options);
  Profile profile;
  if (!options.user.empty()) {
    if (stored == nullptr) fail_without_users(model, advice("give their events, or a --basket"));
    if (const auto user = stored->users().find(composed(options.user))) {
      profile.past = (*stored)[*user];
    } else {
      warn(request.monitor, "{} is no user of the model", excerpt(options.user));
    }
  }
  for (const std::string& key : options.basket) {
    if (const auto item = model.find_typed(key)) {
      profile.basket.push_back(*item);
    } else {
      warn(request.monitor, "{} is no item of the model, and is passed over", excerpt(key));
    }
  }
  profile.basket = items_of({{}, profile.basket}, model.size());
  Account account;
  Lister lister(request, take, 1);
  lister.add(options.user, std::move(profile));
  lister.finish(account);
  return account;
}

Account list_for_known(const RecommendRequest& request, const StoredLog* stored,
                       const TakeList& take) {
  std::vector<Id> users;
  for (Id user = 0; stored != nullptr && user < stored->users().size(); ++user) {
    if (!is_guest(stored->users()[user])) users.push_back(user);
  }
  if (users.empty()) fail_without_users(request.model, advice("give their events, or a --basket"));
  Account account;
  Lister lister(request, take, users.size());
  for (const Id user : users) lister.add(stored->users()[user], {(*stored)[user]});
  lister.finish(account);
  return account;
}

// A guest's basket stands alone, though an earlier one may have had its id, and it has no
// past from which --repeats could draw.
Account list_for_given(const RecommendRequest& request, const StoredLog* stored,
                       const TakeList& take) {
  GivenEvents given(request, stored, true);
  Lister lister(request, take, given.log.size());
  std::uint64_t& new_users = given.account.events["new_users"];
  for (std::size_t user = 0; user < given.log.size(); ++user) {
    const std::string_view key = given.log.users.keys[user];
    const auto known =
        stored == nullptr || is_guest(key) ? std::nullopt : stored->users().find(key);
    new_users += known ? 0 : 1;
    History added(given.log[user].begin(), given.log[user].end());
    Profile profile = {
        merged(known ? (*stored)[*known] : History(), std::move(added), given.timed)};
    if (is_guest(key) && request.options.repeats)
      profile = {{}, items_of(profile, request.model.size())};
    lister.add(key, std::move(profile));
  }
  lister.finish(given.account);
  return given.account;
}

}  // namespace

Account list_items(const RecommendRequest& request, const TakeList& take) {
  std::optional<StoredLog> log;
  const StoredLog* const stored =
      StoredLog::is_in(request.model) ? &log.emplace(request.model) : nullptr;
  if (request.is_for_one_list()) return list_for_one(request, stored, take);
  return request.inputs.empty() ? list_for_known(request, stored, take)
                                : list_for_given(request, stored, take);
}

std::map<std::string, double> score_later_events(const RecommendRequest& request) {
  const ModelFile& model = request.model;
  if (!StoredLog::is_in(model)) fail_without_users(model, advice("score it with --hold-out"));
  const StoredLog stored(model);
  const GivenEvents later(request, &stored, false);
  std::vector<std::vector<Id>> wanted(stored.users().size());
  std::size_t new_users = 0;
  std::size_t overlap = 0;
  for (std::size_t user = 0; user < later.log.size(); ++user) {
    const std::string_view key = later.log.users.keys[user];
    const auto known = is_guest(key) ? std::nullopt : stored.users().find(key);
    new_users += known || is_guest(key) ? 0 : 1;
    if (!known) continue;
    const History past = stored[*known];
    if (later.timed && !past.empty() && later.log[user][0].time <= past.back().time) ++overlap;
    for (const UserEvent& event : later.log[user]) wanted[*known].push_back(event.item);
  }
  if (overlap > 0)
    warn(request.monitor, "{} events that are no later than those in the model",
         plural(overlap, "user has", "users have"));
  auto scores = score_lists(
      model, [&](std::size_t user) { return stored[user]; }, std::move(wanted), rules_of(request));
  if (scores["users"] == 0) {
    fail<DataError>("no user of {} has {} in these events", model.name(),
                    request.options.repeats ? "a part" : advice("a new item (see --repeats)"));
  }
  scores["new_users"] = static_cast<double>(new_users);
  return scores;
}

}  // namespace firth
