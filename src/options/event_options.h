// The flags that say how a table of events is written, and those of `firth recommend`.
#pragma once

#include "options/option.h"

namespace firth {

// Those that training and recommending share, without the table's own format.
template <class Options>
OptionList event_column_options(Options& options) {
  return {
      option("user-column", options.user_column, "NAME",
             "The column of users, by name or by number from 1 (default: a usual name, such as "
             "user_id)"),
      option("item-column", options.item_column, "NAME",
             "The column of items (default: a usual name, such as item_id or product)"),
      option("time-column", options.time_column, "NAME",
             "The column of times (default: a usual name, such as timestamp or date)"),
      option("basket-column", options.basket_column, "NAME",
             "The column of baskets or orders, which need no user (default: a usual name, such as "
             "order_id)"),
      option("weight-column", options.weight_column, "NAME",
             "Weigh each event by the logarithm of this column, such as a quantity"),
      option("time-format", options.time_format, "FORMAT",
             "How times are written: as for strptime, such as %d.%m.%Y %H:%M; or the unit of "
             "numbers, s, ms, us or ns (default: any usual format)"),
      choice(
          "date-order", options.date_order, {"dmy", "mdy"},
          "Whether 01/02/2024 has its day or its month first (default: as the other dates show)"),
  };
}

// What may go on a list, which `firth eval --events` takes too.
OptionList list_options(RecommendOptions& options);
OptionList options_of(RecommendOptions& options);

}  // namespace firth
