#include "kinds/items/event_log.h"

#include <cmath>
#include <numeric>

#include "base/ordered_loop.h"
#include "base/workers.h"
#include "platform/large_vector.h"

namespace firth {
namespace {

const std::string kUsersPrefix = "users.";
const std::string kEventOffsets = "events.offsets";
const std::string kEventItems = "events.items";
const std::string kEventTimes = "events.times";
const std::string kEventWeights = "events.weights";
const std::string kFreshEvents = "state.fresh";

constexpr float kLargestEventWeight = 1e30F;

std::pair<double, Id> place_in_history(const UserEvent& event) { return {event.time, event.item}; }

template <class T, class Field>
Tensor event_field(const std::string& name, std::span<const UserEvent> events, Field field) {
  return tensor_by_rows<T>(name, {events.size()}, [=](Range rows, const Sink& sink) {
    constexpr std::size_t kAtOnce = 1 << 14;
    std::vector<T> values;
    for (std::size_t first = rows.first; first < rows.last; first += kAtOnce) {
      values.resize(std::min(kAtOnce, rows.last - first));
      std::ranges::transform(events.subspan(first, values.size()), values.begin(), field);
      sink(bytes_of(std::span(values)));
    }
  });
}

template <class EventsOf>
std::vector<Range> runs_of_users(std::size_t users, const EventsOf& events_of) {
  constexpr std::size_t kEventsInRun = 1 << 13;
  std::vector<Range> runs;
  for (std::size_t user = 0; user < users;) {
    const std::size_t first = user;
    for (std::size_t events = 0; user < users && events < kEventsInRun;)
      events += events_of(user++);
    runs.push_back({first, user});
  }
  return runs;
}

// `rows` are a user's, and become ordered by basket.
void share_times_in_baskets(std::span<std::uint32_t> rows, Events& read) {
  const auto basket_of = [&](std::uint32_t row) { return read.baskets[row]; };
  std::ranges::sort(rows, {}, [&](std::uint32_t row) {
    return std::pair(basket_of(row), read.events[row].time);
  });
  for (std::size_t i = 1; i < rows.size(); ++i) {
    if (basket_of(rows[i]) != 0 && basket_of(rows[i]) == basket_of(rows[i - 1]))
      read.events[rows[i]].time = read.events[rows[i - 1]].time;
  }
}

void number_baskets(History& history) {
  double last = -1;
  double number = -1;
  for (UserEvent& event : history) {
    number += std::exchange(last, event.time) == event.time ? 0 : 1;
    event.time = number;
  }
}

// `rows` are a user's. Threads may call it for different users.
void make_history(std::span<std::uint32_t> rows, Events& read, History& history) {
  if (!read.baskets.empty()) share_times_in_baskets(rows, read);
  history.clear();
  for (const std::uint32_t row : rows) {
    history.push_back({read.events[row].time, read.events[row].item,
                       read.weights.empty() ? 1 : read.weights[row]});
  }
  make_baskets(history);
  if (!read.timed) number_baskets(history);
  for (std::size_t i = 0; i < history.size() && read.weights.empty(); ++i) history[i].weight = 1;
}

}  // namespace

void EventLog::add(std::string_view user, std::span<const UserEvent> history) {
  users.add(user, history.size());
  events.insert(events.end(), history.begin(), history.end());
  offsets.push_back(events.size());
}

void EventLog::renumber(std::span<const Id> new_items, std::size_t threads) {
  const std::vector<Range> runs = parts();
  for_each_index(runs.size(), threads, [&](std::size_t run) {
    for (std::size_t user = runs[run].first; user < runs[run].last; ++user) {
      const auto own = std::span(events).subspan(offsets[user], offsets[user + 1] - offsets[user]);
      for (UserEvent& event : own) event.item = new_items[event.item];
      for (auto basket = own.begin(); basket != own.end();) {
        const auto next = std::find_if(
            basket, own.end(), [&](const UserEvent& event) { return event.time != basket->time; });
        std::ranges::sort(std::exchange(basket, next), next, {}, &UserEvent::item);
      }
    }
  });
}

std::vector<Range> EventLog::parts() const {
  return runs_of_users(size(), [this](std::size_t user) { return (*this)[user].size(); });
}

void EventLog::add_tensors(ModelDraft& draft, bool state) const {
  std::vector<Tensor>& tensors = draft.tensors;
  if (state) {
    tensors.push_back(event_field<std::uint8_t>(kFreshEvents, events, &UserEvent::fresh));
    return;
  }
  std::ranges::move(key_tensors(users, kUsersPrefix), std::back_inserter(tensors));
  tensors.push_back(tensor_of(kEventOffsets, std::span(offsets)));
  tensors.push_back(event_field<Id>(kEventItems, events, &UserEvent::item));
  tensors.push_back(event_field<double>(kEventTimes, events, &UserEvent::time));
  if (std::ranges::any_of(events, [](const UserEvent& event) { return event.weight != 1; }))
    tensors.push_back(event_field<float>(kEventWeights, events, &UserEvent::weight));
}

EventLog group_by_user(Events read, std::size_t threads, std::vector<Id> order) {
  if (read.events.size() > kMaxKeys)
    fail<DataError>("there are more than {} events; give only the latest", kMaxKeys);
  if (order.empty()) {
    order.resize(read.users.size());
    std::iota(order.begin(), order.end(), 0);
  }
  // A counting sort of the rows by user, after which user u's are those from `starts[u]` on.
  std::vector<std::uint32_t> starts(read.users.size() + 2);
  for (const Event& event : read.events) ++starts[event.user + 2];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<std::uint32_t> rows(read.events.size());
  for (std::uint32_t row = 0; row < rows.size(); ++row) {
    if (!read.timed) read.events[row].time = row;
    rows[starts[read.events[row].user + 1]++] = row;
  }
  const auto rows_of = [&](std::size_t place) {
    const Id user = order[place];
    return std::span(rows).subspan(starts[user], starts[user + 1] - starts[user]);
  };

  EventLog log;
  reserve_large(log.events, rows.size());
  const std::vector<Range> runs =
      runs_of_users(order.size(), [&](std::size_t place) { return rows_of(place).size(); });
  for_each_in_order(runs.size(), threads, [&](std::size_t run) -> InOrder {
    EventLog some;  // Without its users.
    History history;
    for (std::size_t place = runs[run].first; place < runs[run].last; ++place) {
      make_history(rows_of(place), read, history);
      some.events.insert(some.events.end(), history.begin(), history.end());
      some.offsets.push_back(some.events.size());
    }
    return [&, first = runs[run].first, some = std::move(some)] {
      for (std::size_t i = 0; i < some.size(); ++i) log.add(read.users[order[first + i]], some[i]);
    };
  });
  return log;
}

void make_baskets(History& history) {
  std::ranges::sort(history, {}, [](const UserEvent& event) {
    return std::pair(place_in_history(event), event.weight);
  });
  std::size_t size = 0;
  for (const UserEvent& event : history) {
    if (size > 0 && place_in_history(history[size - 1]) == place_in_history(event)) {
      float& weight = history[size - 1].weight;
      weight = std::min(weight + event.weight, kLargestEventWeight);
    } else {
      history[size++] = event;
    }
  }
  history.resize(size);
}

std::span<const UserEvent> last_basket(std::span<const UserEvent> history) {
  if (history.empty()) return history;
  return {std::ranges::lower_bound(history, history.back().time, {}, &UserEvent::time),
          history.end()};
}

History merged(std::span<const UserEvent> known, History added, bool timed) {
  if (known.empty()) return added;
  if (!timed &&
      !std::ranges::equal(known, std::span(added).first(std::min(known.size(), added.size())), {},
                          place_in_history, place_in_history)) {
    for (UserEvent& event : added) event.time += known.back().time + 1;
  }
  History all;
  std::ranges::set_union(known, added, std::back_inserter(all), {}, place_in_history,
                         place_in_history);
  return all;
}

bool StoredLog::is_in(const ModelFile& model) { return model.has(kEventItems); }

StoredLog::StoredLog(const ModelFile& model)
    : model_(model),
      users_(model, kUsersPrefix),
      rare_(model, kRareItemsPrefix),
      offsets_(model.table<std::uint64_t>(kEventOffsets, users_.size() + 1)),
      items_(model.view<Id>(kEventItems)),
      times_(model.table<double>(kEventTimes, items_.size())) {
  if (model.has(kEventWeights)) weights_ = model.table<float>(kEventWeights, items_.size());
  if (model.has(kFreshEvents)) fresh_ = model.table<std::uint8_t>(kFreshEvents, items_.size());
}

History StoredLog::history(std::size_t user, bool resuming) const {
  const std::uint64_t first = offsets_[user];
  const auto items = items_.slice(first, offsets_[user + 1] - first);
  const auto times = times_.slice(first, items.size());
  History history(items.size());
  for (std::size_t i = 0; i < items.size(); ++i) {
    const UserEvent& event =
        history[i] = {times[i], items[i], weights_.size() == 0 ? 1 : weights_[first + i],
                      resuming && fresh_[first + i] != 0};
    const bool weight_fits = event.weight > 0 && event.weight <= kLargestEventWeight;
    if (event.item >= model_.size() + rare_.size() || !std::isfinite(event.time) || !weight_fits ||
        (i > 0 && place_in_history(history[i - 1]) >= place_in_history(event)))
      model_.fail_damaged("its users' events are unsound");
  }
  return history;
}

EventLog StoredLog::to_resume() const {
  if (fresh_.size() != items_.size()) model_.fail_damaged("it lacks the state of its events");
  EventLog log;
  for (std::size_t user = 0; user < users_.size(); ++user)
    log.add(users_[user], history(user, true));
  if (log.users.size() != log.size()) model_.fail_damaged("it repeats a user");
  return log;
}

}  // namespace firth
