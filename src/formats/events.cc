#include "formats/events.h"

#include <unordered_map>
#include <utility>

#include "formats/time_column.h"
#include "platform/large_vector.h"

namespace firth {
namespace {

enum EventColumn : std::uint8_t { kUser, kItem, kTime, kBasket, kQuantity, kName };

const std::vector<std::string_view> kBasketNames = {"basket",    "order",   "invoice",
                                                    "invoiceno", "receipt", "cart"};

// None if the row is to be dropped, as a return is.
std::optional<float> event_weight(Table& table, ReadLog log) {
  if (table.drops_row_without(kQuantity)) return std::nullopt;
  const std::optional<double> weight = number_of(table.cell(kQuantity));
  if (!weight || !(std::abs(*weight) < 1e30)) {
    fail<DataError>("{}: the weight {} is not a number such as 2 or 0.5; see --weight-column",
                    table.file().place(), excerpt(table.text(kQuantity)));
  }
  if (static_cast<float>(*weight) > 0) return static_cast<float>(*weight);
  ++log.account.dropped_rows["weight_not_positive"];
  log.warnings.note("the weight is not above zero, so the row is dropped", table.file().place());
  return std::nullopt;
}

void note_item_name(Id item, Table& table, std::vector<std::string>& names) {
  if (item < names.size() && !names[item].empty()) return;
  const std::string_view name = table.text(kName);
  if (name.empty()) return;
  names.resize(std::max<std::size_t>(names.size(), item + 1));
  names[item] = name;
}

// The events of some rows, and how those give their times.
struct TimedEvents {
  Events read;
  TimeColumn times;
  std::optional<bool> timed;  // Unset before the first row.

  void read_rows(Table& table, RowTally& tally);
  // `users` and `items` have the ids here of the later rows' keys. False if the times disagree.
  bool append(const TimedEvents& later, std::span<const Id> users, std::span<const Id> items);
};

void TimedEvents::read_rows(Table& table, RowTally& tally) {
  const OpenFile& file = table.file();
  const bool only_baskets = table.are_one_column(kUser, kBasket);
  for (; table.next(); tally.end_row()) {
    const bool has_time = table.has(kTime) || !is_missing(table.cell(kTime));
    if (timed.value_or(has_time) != has_time)
      fail<DataError>("{}: either every event has a time, or none", file.place());
    timed = has_time;
    const std::string_view basket = table.text(kBasket);
    const bool is_guest = !basket.empty() && (only_baskets || is_missing(table.cell(kUser)));
    if ((!is_guest && table.drops_row_without(kUser)) || table.drops_row_without(kItem) ||
        (has_time && table.drops_row_without(kTime)))
      continue;
    if (table.has(kQuantity)) {
      const std::optional<float> weight = event_weight(table, tally.log());
      if (!weight) continue;
      read.weights.resize(read.events.size(), 1);
      read.weights.push_back(*weight);
    }
    if (!basket.empty()) {
      read.baskets.resize(read.events.size());
      read.baskets.push_back(hash(basket));
    }
    const Id user = read.users.add(is_guest ? kGuestMark + checked_key(basket, "basket", file)
                                            : checked_key(table.text(kUser), "user", file));
    read.events.push_back({.time = has_time ? times.read(table.cell(kTime), file) : 0,
                           .user = user,
                           .item = tally.add_key(table.text(kItem), "item", file)});
    if (table.has(kName)) note_item_name(read.events.back().item, table, read.names);
  }
}

bool TimedEvents::append(const TimedEvents& later, std::span<const Id> users,
                         std::span<const Id> items) {
  if ((timed && later.timed && timed != later.timed) || !times.append(later.times)) return false;
  if (later.timed) timed = later.timed;
  const Events& more = later.read;
  read.append(more.events, users, items, more.baskets, more.weights);
  for (std::size_t i = 0; i < more.names.size(); ++i) {
    if (more.names[i].empty()) continue;
    read.names.resize(std::max<std::size_t>(read.names.size(), items[i] + 1));
    if (read.names[items[i]].empty()) read.names[items[i]] = more.names[i];
  }
  return true;
}

// Either part may be empty or end early, which stands for `usual` in the remaining rows.
template <class T>
void append_column(std::vector<T>& column, std::span<const T> more, Range rows, T usual) {
  if (column.empty() && more.empty()) return;
  reserve_large(column, rows.last);
  column.resize(rows.first, usual);
  column.insert(column.end(), more.begin(), more.end());
  column.resize(rows.last, usual);
}

// Whether nearly all of each user's first events rise by the item's id, as text or as a number.
bool is_sorted_by_item(const Events& read, const KeyTable& items) {
  constexpr std::size_t kSampledEvents = 100'000;
  constexpr std::size_t kLeastPairs = 50;
  std::unordered_map<Id, std::string_view> latest;
  std::size_t pairs = 0;
  std::size_t rising_texts = 0;
  std::size_t rising_numbers = 0;
  for (const Event& event :
       std::span(read.events).first(std::min(kSampledEvents, read.events.size()))) {
    const std::string_view item = items[event.item];
    const std::string_view before = std::exchange(latest[event.user], item);
    if (before.empty() || before == item) continue;
    ++pairs;
    rising_texts += before < item ? 1 : 0;
    rising_numbers += std::pair(before.size(), before) < std::pair(item.size(), item) ? 1 : 0;
  }
  return pairs >= kLeastPairs && 100 * std::max(rising_texts, rising_numbers) >= 99 * pairs;
}

}  // namespace

void Events::append(std::span<const Event> more, std::span<const Id> user_ids,
                    std::span<const Id> item_ids, std::span<const std::uint64_t> their_baskets,
                    std::span<const float> their_weights) {
  const Range rows = {events.size(), events.size() + more.size()};
  reserve_large(events, rows.last);
  for (const Event& event : more)
    events.push_back({event.time, user_ids[event.user], item_ids[event.item]});
  append_column<std::uint64_t>(baskets, their_baskets, rows, 0);
  append_column<float>(weights, their_weights, rows, 1);
}

std::vector<Column> event_columns(const ItemOptions& options, ColumnNames preferred) {
  std::vector<Column> columns = {
      {"user",
       "user-column",
       options.user_column,
       {"user", "customer", "visitor", "session"},
       {"household", "client", "member", "reviewer"}},
      {"item",
       "item-column",
       options.item_column,
       {"item", "product", "movie", "track", "article", "sku"},
       {"stockcode", "productcode", "itemcode", "asin", "isbn", "book", "song"}},
      {"time",
       "time-column",
       options.time_column,
       {"time", "timestamp", "date", "datetime", "eventtime"},
       {"eventdate", "eventtimestamp", "invoicedate", "orderdate", "ordertime", "purchasedate",
        "purchasetime", "transactiondate", "transactiontime", "transactiontimestamp",
        "unixreviewtime"},
       !options.gap.empty()},
      {.role = "basket", .flag = "basket-column", .asked = options.basket_column},
      {.role = "weight", .flag = "weight-column", .asked = options.weight_column},
      {.role = "name", .flag = "name-column", .asked = options.name_column}};

  // Skip-gram knows only sequences, so a basket may take the place of a user.
  Column& user = columns[kUser];
  if (options.method == ItemMethod::kSkipgram) {
    user.last_resort.assign(user.rarer.begin(), user.rarer.end());
    user.last_resort.insert(user.last_resort.end(), {"invoice", "invoiceno"});
    user.rarer = {"basket", "order"};
  } else {
    columns[kBasket].rarer = kBasketNames;
    user.last_resort.assign(columns[kBasket].rarer.begin(), columns[kBasket].rarer.end());
    if (!options.basket_column.empty()) user.last_resort = {column_name(options.basket_column)};
  }
  // The names may be in the table of attributes instead.
  if (!options.attributes.empty() && !columns[kName].number())
    preferred["name"] = std::exchange(columns[kName].asked, {});
  for (const EventColumn role : {kBasket, kQuantity, kName})
    columns[role].needed = !columns[role].asked.empty();
  for (Column& column : columns) column.preferred = preferred[column.role];
  return columns;
}

Events read_events(const InputPart& part, const ItemOptions& options, RowTally& tally,
                   const Communicator& comm, const ColumnNames& preferred) {
  TimedEvents all = {.times = TimeColumn(options)};
  SharedKeys users(all.read.users);
  const auto read_piece = [&](Table& rows, RowTally& own, bool in_turn) {
    TimedEvents piece = {.times = in_turn ? all.times.continuation() : TimeColumn(options),
                         .timed = in_turn ? all.timed : std::nullopt};
    piece.read_rows(rows, own);
    std::vector<Id> ids = users.find_all(piece.read.users);
    return [&, piece = std::move(piece), ids = std::move(ids)](std::span<const Id> items) mutable {
      users.add_absent(piece.read.users, ids);
      return all.append(piece, ids, items);
    };
  };
  tally.read_files(part, options.encoding, [&](OpenFile& file) {
    Table table(file, event_columns(options, preferred), table_format(options), tally.log());
    tally.read_pieces(table, read_piece);
  });
  Events own = std::move(all.read);
  const ColumnNames& found = tally.scan.account.columns;
  own.users_are_baskets =
      found.contains("user") && Column{.usual = kBasketNames}.could_be(found.at("user"));
  if (!comm.any(!own.events.empty())) {
    const auto& dropped = tally.scan.account.dropped_rows;
    fail<DataError>(
        "the input has no events{}{}",
        dropped.empty() ? "" : ": every row lacks its user, item or time",
        dropped.empty() || options.weight_column.empty() ? "" : ", or a weight above 0");
  }
  own.timed = comm.any(all.timed == true);
  if (own.timed) {
    if (all.timed == false) fail<DataError>("either every file has a column of times, or none");
    all.times.resolve(own.events, comm, tally.monitor());
  } else if (options.window != ItemOptions::kWholeSequence &&
             !comm.any(own.users_are_baskets || !own.baskets.empty())) {
    warn(tally.monitor(),
         "no column of times was found, so events keep their order{}; see --time-column",
         is_sorted_by_item(own, tally.scan.words.keys)
             ? ", but that is the order of the items' ids; if it means nothing, give all rows one "
               "time"
             : "");
  }
  return own;
}

}  // namespace firth
