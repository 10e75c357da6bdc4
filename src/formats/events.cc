#include "formats/events.h"

#include <array>
#include <utility>

#include "formats/time_column.h"

namespace firth {
namespace {

enum EventColumn : std::uint8_t { kUser, kItem, kTime, kBasket, kQuantity, kName };

constexpr std::size_t kUsersAtOnce = 64;

const std::vector<std::string_view> kBasketNames = {"basket",    "order",   "invoice",
                                                    "invoiceno", "receipt", "cart"};

// Numbers the users of the last events. A table of many users outgrows the cache, and a look-up
// then waits for three reads in turn, so each of the three is prefetched for all the names first.
void number_users(std::vector<std::string>& names, Events& own) {
  const KeyTable& users = own.users;
  std::array<std::uint64_t, kUsersAtOnce> at{};
  for (std::size_t i = 0; i < names.size(); ++i) {
    at[i] = (hash(names[i]) >> 32) & (users.index().size() - 1);
    __builtin_prefetch(&users.index()[at[i]]);
  }
  for (std::size_t i = 0; i < names.size(); ++i) {
    at[i] = std::max<Id>(1, static_cast<Id>(users.index()[at[i]])) - 1;
    __builtin_prefetch(&users.offsets()[at[i]]);
  }
  for (std::size_t i = 0; i < names.size(); ++i)
    __builtin_prefetch(users.bytes().data() + users.offsets()[at[i]]);
  const std::span<Event> events = std::span(own.events).last(names.size());
  for (std::size_t i = 0; i < names.size(); ++i) events[i].user = own.users.add(names[i]);
  names.clear();
}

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

}  // namespace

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

  // Skip-gram knows only sequences, so a basket takes the place of a user.
  Column& user = columns[kUser];
  if (options.method == ItemMethod::kSkipgram) {
    user.usual.insert(user.usual.end(), {"basket", "order"});
    user.rarer.insert(user.rarer.end(), {"invoice", "invoiceno"});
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
  Events own;
  std::vector<std::string> users;
  TimeColumn times(options);
  std::optional<bool> timed;
  tally.read_files(part, options.encoding, [&](OpenFile& file) {
    Table table(file, event_columns(options, preferred), table_format(options), tally.log());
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
        own.weights.resize(own.events.size(), 1);
        own.weights.push_back(*weight);
      }
      if (!basket.empty()) {
        own.baskets.resize(own.events.size());
        own.baskets.push_back(hash(basket));
      }
      users.push_back(is_guest ? kGuestMark + checked_key(basket, "basket", file)
                               : checked_key(table.text(kUser), "user", file));
      own.events.push_back({.time = has_time ? times.read(table.cell(kTime), file) : 0,
                            .item = tally.add_key(table.text(kItem), "item", file)});
      if (table.has(kName)) note_item_name(own.events.back().item, table, own.names);
      if (users.size() == kUsersAtOnce) number_users(users, own);
    }
  });
  number_users(users, own);
  const ColumnNames& found = tally.scan.account.columns;
  own.users_are_baskets =
      found.contains("user") && Column{.usual = kBasketNames}.could_be(found.at("user"));
  if (!own.weights.empty()) own.weights.resize(own.events.size(), 1);
  if (!own.baskets.empty()) own.baskets.resize(own.events.size());
  if (!comm.any(!own.events.empty())) {
    const auto& dropped = tally.scan.account.dropped_rows;
    fail<DataError>(
        "the input has no events{}{}",
        dropped.empty() ? "" : ": every row lacks its user, item or time",
        dropped.empty() || options.weight_column.empty() ? "" : ", or a weight above 0");
  }
  own.timed = comm.any(timed == true);
  if (own.timed) {
    if (timed == false) fail<DataError>("either every file has a column of times, or none");
    times.resolve(own.events, comm, tally.monitor());
  } else if (options.window != ItemOptions::kWholeSequence &&
             !comm.any(own.users_are_baskets || !own.baskets.empty())) {
    warn(tally.monitor(),
         "no column of times was found, so events keep their order; see --time-column");
  }
  return own;
}

}  // namespace firth
