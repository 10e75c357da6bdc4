#include "options/event_options.h"

#include <fmt/ranges.h>

#include <sstream>

#include "options/option_lists.h"

namespace firth {

OptionList list_options(RecommendOptions& options) {
  return OptionList{option("among", options.among, "FILE",
                           "Recommend only keys that this file lists, one a line"),
                    option("repeats", options.repeats, "Also recommend what the user has had")} +
         approximation_options(options);
}

OptionList options_of(RecommendOptions& options) {
  const Option basket = {
      .name = "basket",
      .help = "Make one list, for a basket with this item in it; may be repeated",
      .placeholder = "ITEM",
      .get = [&options] { return fmt::to_string(fmt::join(options.basket, "\n")); },
      .set =
          [&options](std::string_view text) {
            std::istringstream lines{std::string(text)};
            options.basket.clear();
            for (std::string item; std::getline(lines, item);) options.basket.push_back(item);
          },
      .repeatable = true};
  const OptionList own = {
      option("user", options.user, "ID", "Make one list, for this user or node of the model"),
      basket, threads_option(options.threads), encoding_option(options.encoding)};
  return OptionList{option("top", options.top, {1}, "The length of each list")} +
         list_options(options) + own + event_column_options(options) +
         table_options(options.separator, options.header, options.quoting);
}

}  // namespace firth
