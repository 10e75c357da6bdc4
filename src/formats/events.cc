#include "formats/events.h"

#include "formats/time_column.h"

namespace firth {
namespace {

enum EventColumn : std::uint8_t { kUser, kItem, kTime };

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
      own.events.push_back({has_time ? times.read(table.cell(kTime), file) : 0,
                            own.users.add(checked_key(table.text(kUser), "user", file)),
                            tally.add_key(table.text(kItem), "item", file)});
    }
  });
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
