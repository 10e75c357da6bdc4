#include "formats/events.h"

#include <array>

#include "formats/time_column.h"

namespace firth {
namespace {

enum EventColumn : std::uint8_t { kUser, kItem, kTime };

constexpr std::size_t kUsersAtOnce = 64;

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

}  // namespace

std::vector<Column> event_columns(const ItemOptions& options) {
  return {{"user",
           "user-column",
           options.user_column,
           {"user", "customer", "visitor", "session", "basket", "order"},
           {"household", "client", "member", "reviewer", "invoice", "invoiceno"}},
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
           !options.gap.empty()}};
}

Events read_events(const InputPart& part, const ItemOptions& options, RowTally& tally,
                   const Communicator& comm) {
  Events own;
  std::vector<std::string> users;
  TimeColumn times(options);
  std::optional<bool> timed;
  tally.read_files(part, options.encoding, [&](OpenFile& file) {
    Table table(file, event_columns(options), table_format(options), tally.log());
    for (; table.next(); tally.end_row()) {
      const bool has_time = table.has(kTime) || !is_missing(table.cell(kTime));
      if (timed.value_or(has_time) != has_time)
        fail<DataError>("{}: either every event has a time, or none", file.place());
      timed = has_time;
      if (table.drops_row_without(kUser) || table.drops_row_without(kItem) ||
          (has_time && table.drops_row_without(kTime)))
        continue;
      users.push_back(checked_key(table.text(kUser), "user", file));
      own.events.push_back({.time = has_time ? times.read(table.cell(kTime), file) : 0,
                            .item = tally.add_key(table.text(kItem), "item", file)});
      if (users.size() == kUsersAtOnce) number_users(users, own);
    }
  });
  number_users(users, own);
  if (!comm.any(!own.events.empty())) {
    fail<DataError>("the input has no events{}", tally.scan.account.dropped_rows.empty()
                                                     ? ""
                                                     : ": every row lacks its user, item or time");
  }
  if (comm.any(timed == true)) {
    if (timed == false) fail<DataError>("either every file has a column of times, or none");
    times.resolve(own.events, comm, tally.monitor());
  } else if (options.window != ItemOptions::kWholeSequence) {
    warn(tally.monitor(),
         "no column of times was found, so events keep their order; see --time-column");
  }
  return own;
}

}  // namespace firth
