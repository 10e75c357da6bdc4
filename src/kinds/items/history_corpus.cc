#include "kinds/items/history_corpus.h"

#include "corpus/joint_selection.h"
#include "kinds/items/gathered_events.h"
#include "kinds/items/item_data.h"
#include "platform/large_vector.h"

namespace firth {
namespace {

// Comparing the first eight bytes as a number mostly decides.
std::vector<Id> in_order_of_keys(const KeyTable& keys) {
  std::vector<std::pair<std::uint64_t, Id>> heads(keys.size());
  for (Id id = 0; id < keys.size(); ++id) {
    std::uint64_t head = 0;
    keys[id].copy(reinterpret_cast<char*>(&head), sizeof head);
    heads[id] = {__builtin_bswap64(head), id};
  }
  std::ranges::sort(heads, [&](const auto& a, const auto& b) {
    return a.first != b.first ? a.first < b.first : keys[a.second] < keys[b.second];
  });
  std::vector<Id> order(keys.size());
  std::ranges::transform(heads, order.begin(), [](const auto& head) { return head.second; });
  return order;
}

// The root's work. Until `choose_items`, an item's number is its place among `items_`.
class HistoryBuilder {
 public:
  HistoryBuilder(const ItemOptions& options, const ReadRequest& request, KeyTable items,
                 Corpus& corpus, ItemData& data)
      : options_(options),
        init_(request.init),
        monitor_(request.context.monitor),
        threads_(request.context.threads),
        corpus_(corpus),
        data_(data),
        read_items_(std::move(items)) {
    // The --init model's numbers stay valid, so its events need no translation.
    if (init_ != nullptr) items_ = init_->keys().vocabulary().keys;
    if (init_ != nullptr && StoredLog::is_in(*init_)) {
      items_.add_all(old_.emplace(*init_).rare_items().vocabulary().keys);
      if (items_.size() != init_->size() + old_->rare_items().size())
        init_->fail_damaged("it repeats a key");
    }
    if (old_ && !init_->account().held_out.empty() && !options.hold_out) {
      warn(monitor_,
           "{} was trained with --hold-out, so it lacks its users' last baskets, unless these "
           "events have them",
           init_->name());
    }
  }

  void build(Events read) {
    const std::vector<Id> numbers = items_.add_all(read_items_);
    if (init_ != nullptr) {
      for (Event& event : read.events) event.item = numbers[event.item];
    }
    std::vector<std::string> names = std::move(read.names);
    AttributeTable table = read_table();
    if (old_) {
      const bool timed = read.timed;
      join(group_by_user(std::move(read), threads_), timed);
    } else {
      std::vector<Id> order = in_order_of_keys(read.users);
      data_.log = group_by_user(std::move(read), threads_, std::move(order));
    }
    if (options_.hold_out) hold_out();
    choose_items(table);

    const KeyTable& kept = corpus_.vocabulary.keys;
    data_.attributes = {kept, table, init_};
    if (!options_.attributes.empty() && data_.attributes.keys.size() == 0)
      warn(monitor_, "no two items have an attribute in common, so --attributes adds nothing");
    for (Id row = 0; row < table.names.size(); ++row) {
      const Id item = read_items_.add(table.keys[row]);
      names.resize(read_items_.size());
      if (!table.names[row].empty()) names[item] = std::move(table.names[row]);
    }
    data_.names = name_items(kept, read_items_, names, init_);
    count_events();
    refresh_admitted();
  }

 private:
  AttributeTable read_table() {
    if (options_.attributes.empty()) return {};
    Account& account = corpus_.account;
    ColumnNames events = account.columns;
    if (init_ != nullptr)
      events.insert(init_->account().columns.begin(), init_->account().columns.end());
    if (!options_.name_column.empty()) events["name"] = options_.name_column;
    RowTally tally(monitor_);
    AttributeTable table = read_item_attributes({&options_.attributes, 1}, "", events,
                                                {.encoding = options_.encoding}, tally);
    const ColumnNames& found = tally.scan.account.columns;
    if (found.contains("name")) account.columns["name"] = found.at("name");
    const std::string file = options_.attributes.string();
    if (!options_.name_column.empty() && !account.columns.contains("name")) {
      fail<DataError>("neither the events nor {} have the --name-column {}", file,
                      excerpt(options_.name_column));
    }
    const std::size_t before = items_.size();
    items_.add_all(table.keys);
    if (items_.size() == before + table.keys.size() && !old_) {
      fail<DataError>("{} lists no item of the events, which have ids such as {}", file,
                      excerpt(read_items_[0]));
    }
    return table;
  }

  // Adds to the events of the --init model.
  void join(const EventLog& added, bool timed) {
    KeyTable users = old_.value().users().vocabulary().keys;
    users.add_all(added.users.keys);
    reserve_large(data_.log.events, added.events.size() + old_->events());
    for (const Id user : in_order_of_keys(users)) {
      History fresh;
      if (const auto at = added.users.keys.find(users[user]))
        fresh.assign(added[*at].begin(), added[*at].end());
      const History known = user < old_->users().size() ? (*old_)[user] : History();
      data_.log.add(users[user], merged(known, std::move(fresh), timed));
    }
  }

  // Each user's last basket, if it is not the only one. If all are, one item of each.
  void hold_out() {
    const EventLog whole = std::exchange(data_.log, {});
    bool by_basket = false;
    for (std::size_t user = 0; user < whole.size(); ++user)
      by_basket = by_basket || last_basket(whole[user]).size() < whole[user].size();
    for (std::size_t user = 0; user < whole.size(); ++user) {
      History history(whole[user].begin(), whole[user].end());
      std::span<const UserEvent> held = last_basket(history);
      if (!by_basket && !held.empty()) {
        const std::uint64_t draw = hash(whole.users.keys[user]) | 1;
        held = {
            &*std::ranges::min_element(
                held, {}, [&](const UserEvent& event) { return hash(items_[event.item]) * draw; }),
            1};
      }
      if (held.size() < history.size() && std::ranges::all_of(held, &UserEvent::fresh)) {
        for (const UserEvent& event : held) corpus_.held_out.push_back(event.item);
        const auto first = history.begin() + (held.data() - history.data());
        history.erase(first, first + std::ssize(held));
      }
      corpus_.held_out.push_back(kEndOfRecord);
      data_.log.add(whole.users.keys[user], history);
    }
    if (corpus_.held_out.size() == whole.size()) corpus_.held_out.clear();
  }

  // Counts go on from those of --init, whose items all stay. An item with attributes needs no
  // event.
  void choose_items(const AttributeTable& table) {
    const std::size_t inherited = init_ == nullptr ? 0 : init_->size();
    std::vector<std::uint64_t> counts(items_.size());
    for (Id item = 0; item < inherited; ++item) counts[item] = init_->count(item);
    for (const UserEvent& event : data_.log.events)
      counts[event.item] += event.fresh || event.item >= inherited ? 1 : 0;
    std::vector<Id> order = in_order_of_keys(items_);
    std::ranges::stable_sort(order, std::greater(), [&](Id item) { return counts[item]; });

    const auto least = std::max<std::uint64_t>(options_.min_count, 1);
    std::size_t room = options_.max_vocab.value_or(kMaxKeys) - inherited;
    std::vector<Id> new_ids(items_.size(), kDropped);
    for (const Id item : order) {
      const bool enough = counts[item] >= least || table.keys.find(items_[item]);
      if (item < inherited || (enough && room > 0)) {
        room -= item < inherited ? 0 : 1;
        new_ids[item] = corpus_.vocabulary.add(items_[item], counts[item]);
      } else if (counts[item] > 0) {
        corpus_.account.dropped[enough ? "max_vocab" : "min_count"] += counts[item];
      }
    }
    const auto kept = static_cast<Id>(corpus_.vocabulary.size());
    if (kept == 0) fail<DataError>("no item has {} events; lower --min-count", least);
    for (const Id item : order) {
      if (new_ids[item] == kDropped && counts[item] > 0)
        new_ids[item] = kept + data_.rare.add(items_[item], counts[item]);
    }
    data_.log.renumber(new_ids, threads_);
    for (Id& item : corpus_.held_out) {
      if (item != kEndOfRecord) item = new_ids[item] < kept ? new_ids[item] : kDropped;
    }
  }

  // An item that was too rare for the --init model is now trained on its earlier events too.
  void refresh_admitted() {
    if (!old_) return;
    std::vector<bool> admitted(corpus_.vocabulary.size() + data_.rare.size());
    for (Id item = 0; item < corpus_.vocabulary.size(); ++item)
      admitted[item] = !init_->find(corpus_.vocabulary.keys[item]);
    for (UserEvent& event : data_.log.events) event.fresh = event.fresh || admitted[event.item];
  }

  void count_events() {
    const EventLog& log = data_.log;
    auto& counts = corpus_.account.events;
    std::uint64_t baskets = 0;
    std::uint64_t guests = 0;
    std::uint64_t longest = 0;
    for (std::size_t user = 0; user < log.size(); ++user) {
      guests += is_guest(log.users.keys[user]) ? 1 : 0;
      longest = std::max(longest, log.users.counts[user]);
      for (auto rest = log[user]; !rest.empty(); ++baskets)
        rest = rest.first(rest.size() - last_basket(rest).size());
    }
    counts = {{"users", log.size() - guests},
              {"sequences", log.size()},
              {"longest_sequence", longest},
              {"baskets", baskets}};
    if (guests > 0) counts["guest_baskets"] = guests;
    if (data_.attributes.keys.size() > 0) counts["attributes"] = data_.attributes.keys.size();
    if (init_ != nullptr) {
      counts["new_events"] = std::ranges::count_if(log.events, &UserEvent::fresh);
      counts["new_items"] = corpus_.vocabulary.size() - init_->size();
    }
    corpus_.account.vocabulary = corpus_.vocabulary.size();
  }

  const ItemOptions& options_;
  const ModelFile* init_;
  const Monitor& monitor_;
  std::size_t threads_;
  Corpus& corpus_;
  ItemData& data_;
  KeyTable read_items_;  // As the events and their names number them.
  std::optional<StoredLog> old_;
  KeyTable items_;
};

// Training goes by the log. The corpus's text is only a few users' items, for a dry run to show.
void write_sample(const EventLog& log, const Path& scratch, Corpus& corpus) {
  std::vector<Id> text;
  corpus.records = std::min(log.size(), kSampleRecords);
  for (std::size_t user = log.size() - corpus.records; user < log.size(); ++user) {
    for (const UserEvent& event : log[user]) {
      if (event.item < corpus.vocabulary.size()) text.push_back(event.item);
    }
    text.push_back(kEndOfRecord);
  }
  File file = File::scratch(scratch);
  file.write(bytes_of(std::span(text)));
  corpus.text = EncodedText(std::move(file));
  corpus.sample = sample_text(corpus.text, corpus.vocabulary.keys, {});
}

}  // namespace

Corpus read_histories(const ItemOptions& options, const ReadRequest& request) {
  const Stopwatch stopwatch;
  const ReadContext& place = request.context;
  const Communicator comm(place.group);
  RowTally tally(place.monitor, place.threads);
  Events read =
      read_events(divide_tables(request.inputs, options.encoding, comm), options, tally, comm,
                  request.init == nullptr ? ColumnNames() : request.init->account().columns);
  merge_scans(tally.scan, comm);
  tally.report_warnings();
  gather_events(tally.scan.words.keys, read, comm);

  Corpus corpus{.text = EncodedText(File::scratch(place.scratch)),
                .account = std::move(tally.scan.account),
                .sources = std::move(tally.scan.sources)};
  const auto data = std::make_shared<ItemData>();
  if (comm.is_root()) {
    HistoryBuilder(options, request, std::move(tally.scan.words.keys), corpus, *data)
        .build(std::move(read));
  }
  if (comm.size() > 1) {
    broadcast_from_root(corpus.vocabulary, comm);
    broadcast_from_root(data->log.offsets, comm);
    broadcast_from_root(data->log.events, comm);
    broadcast_from_root(data->attributes.keys, comm);
    broadcast_from_root(data->attributes.lists.offsets, comm);
    broadcast_from_root(data->attributes.lists.ids, comm);
  }
  corpus.frequencies = corpus.vocabulary.counts;
  write_sample(data->log, place.scratch, corpus);
  corpus.text.set_own(even_part(corpus.text.size(), comm.rank(), comm.size()));
  corpus.of_kind = SharedItemData(data);
  corpus.account.seconds.read = stopwatch.seconds();
  return corpus;
}

}  // namespace firth
