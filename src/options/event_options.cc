#include "options/event_options.h"

#include "options/option_lists.h"

namespace firth {

OptionList list_options(RecommendOptions& options) {
  return OptionList{option("among", options.among, "FILE",
                           "Recommend only keys that this file lists, one a line"),
                    option("repeats", options.repeats, "Also recommend what the user has had")} +
         approximation_options(options);
}

OptionList options_of(RecommendOptions& options) {
  const OptionList own = {
      option("user", options.user, "ID", "Make one list, for this user or node of the model"),
      option("basket", options.basket, "ITEM",
             "Make one list, for a basket with this item in it; may be repeated"),
      threads_option(options.threads), encoding_option(options.encoding)};
  return OptionList{option("top", options.top, {1}, "The length of each list")} +
         list_options(options) + own + event_column_options(options) +
         table_options(options.separator, options.header, options.quoting);
}

}  // namespace firth
