#include "kinds/items/user_events.h"

#include <algorithm>

#include "kinds/items/gathered_events.h"

namespace firth {

UserEvents::UserEvents(Events read, std::size_t items, const Communicator& comm) : comm_(comm) {
  if (comm.size() == 1) {
    events_ = std::move(read.events);
  } else {
    exchange(std::move(read), items);
  }
  std::ranges::stable_sort(events_, {},
                           [](const Event& each) { return std::pair(each.user, each.time); });
}

// A message numbers its own users and items from 0.
void UserEvents::exchange(Events read, std::size_t items) {
  std::vector<std::vector<Event>> buckets(comm_.size());
  for (const Event& event : std::exchange(read.events, {}))
    buckets[static_cast<std::uint32_t>(hash(read.users[event.user])) % comm_.size()].push_back(
        event);
  std::vector<Writer> messages(comm_.size());
  std::vector<Id> numbers(items, kDropped);
  for (std::size_t to = 0; to < comm_.size(); ++to) {
    KeyTable users;
    std::vector<Id>& sent = items_sent_.emplace_back();
    for (Event& event : buckets[to]) {
      if (numbers[event.item] == kDropped) {
        numbers[event.item] = static_cast<Id>(sent.size());
        sent.push_back(event.item);
      }
      event = {event.time, users.add(read.users[event.user]), numbers[event.item]};
    }
    for (const Id item : sent) numbers[item] = kDropped;
    write_key_table(users, messages[to]);
    messages[to].value(sent.size());
    messages[to].list(std::exchange(buckets[to], {}));
  }

  KeyTable users;
  for (std::string& arrived : comm_.all_to_all(messages)) {
    const std::string whole = std::move(arrived);
    Reader message(whole);
    const std::vector<Id> ids = add_sent_keys(message, users);
    const Id first = first_items_.back();
    const auto count = message.value<std::size_t>();
    if (first + count > kMaxKeys) fail<DataError>("the events name too many items for these ranks");
    first_items_.push_back(static_cast<Id>(first + count));
    for (const Event& event : message.list<Event>())
      events_.push_back({event.time, ids[event.user], first + event.item});
  }
}

void UserEvents::uncount(std::span<const Id> items, std::vector<std::uint64_t>& counts) const {
  std::vector<std::vector<Id>> lists(comm_.size());
  for (const Id item : items) {
    const std::size_t reader =
        std::ranges::upper_bound(first_items_, item) - first_items_.begin() - 1;
    lists[reader].push_back(item - first_items_[reader]);
  }
  std::vector<Writer> messages(comm_.size());
  for (std::size_t to = 0; to < comm_.size(); ++to) messages[to].list(lists[to]);
  const std::vector<std::string> arrived = comm_.all_to_all(messages);
  for (std::size_t from = 0; from < comm_.size(); ++from) {
    for (const Id number : Reader(arrived[from]).list<Id>())
      --counts[comm_.size() == 1 ? number : items_sent_[from][number]];
  }
}

std::vector<Id> UserEvents::translate(std::vector<Id> new_ids) const {
  if (comm_.size() == 1) return new_ids;
  std::vector<Writer> messages(comm_.size());
  for (std::size_t to = 0; to < comm_.size(); ++to) {
    std::vector<Id> ids = items_sent_[to];
    for (Id& id : ids) id = new_ids[id];
    messages[to].list(ids);
  }
  std::vector<Id> all;
  for (const std::string& message : comm_.all_to_all(messages))
    std::ranges::copy(Reader(message).list<Id>(), std::back_inserter(all));
  return all;
}

}  // namespace firth
