#include "kinds/items/item_data.h"

namespace firth {

KeyNames name_items(const KeyTable& items, const KeyTable& named,
                    std::span<const std::string> given, const ModelFile* init) {
  KeyNames names;
  const bool inherits = init != nullptr && has_key_names(*init);
  for (std::size_t item = 0; item < items.size() && (inherits || !given.empty()); ++item) {
    const std::size_t at = named.find(items[item]).value_or(given.size());
    std::string_view name = at < given.size() ? std::string_view(given[at]) : "";
    if (const auto old = name.empty() && inherits ? init->find(items[item]) : std::nullopt)
      name = key_name(*init, *old);
    names.add(name);
  }
  return names;
}

}  // namespace firth
