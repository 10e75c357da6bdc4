#include "kinds/items/gathered_events.h"

namespace firth {

void write_key_table(const KeyTable& keys, Writer& message) {
  message.list(keys.bytes()).list(keys.offsets());
}

std::vector<Id> add_sent_keys(Reader& message, KeyTable& keys) {
  const std::string_view bytes = message.text();
  const auto offsets = message.list<std::uint64_t>();
  std::vector<Id> ids(offsets.size() - 1);
  for (std::size_t i = 0; i < ids.size(); ++i)
    ids[i] = keys.add(bytes.substr(offsets[i], offsets[i + 1] - offsets[i]));
  return ids;
}

void gather_names(KeyTable& items, std::vector<std::string>& names, const Communicator& comm) {
  if (!comm.any(!names.empty())) return;
  const auto make = [&] {
    Writer message;
    write_key_table(items, message);
    names.resize(items.size());
    for (const std::string& name : std::exchange(names, {})) message.list(name);
    return message.take();
  };
  comm.gather(make, [&](Reader message) {
    const std::vector<Id> ids = add_sent_keys(message, items);
    names.resize(items.size());
    for (const Id id : ids) {
      if (const std::string_view name = message.text(); names[id].empty()) names[id] = name;
    }
  });
}

void gather_events(KeyTable& items, Events& read, const Communicator& comm) {
  gather_names(items, read.names, comm);
  const auto make = [&] {
    const Events own = std::exchange(read, {});
    Writer message;
    write_key_table(items, message);
    write_key_table(own.users, message);
    return message.list(own.events).list(own.baskets).list(own.weights).take();
  };
  comm.gather(make, [&](Reader message) {
    const std::vector<Id> item_ids = add_sent_keys(message, items);
    const std::vector<Id> user_ids = add_sent_keys(message, read.users);
    const auto events = message.list<Event>();
    const auto baskets = message.list<std::uint64_t>();
    read.append(events, user_ids, item_ids, baskets, message.list<float>());
  });
}

}  // namespace firth
