// What a model of items is trained on beside its corpus, which holds it as `of_kind`.
#pragma once

#include "kinds/items/event_log.h"
#include "kinds/items/item_attributes.h"
#include "model/key_names.h"

namespace firth {

// Every rank has the events and the attributes. Only the root has the users' keys and the rest.
// Skip-gram has nothing here but the names.
struct ItemData {
  KeyNames names;
  EventLog log;
  Vocabulary rare;  // The items of the log that have no vector, with their counts.
  KeyAttributes attributes;
};
using SharedItemData = std::shared_ptr<const ItemData>;

// A name for each of the items: that which `given` has under its key, or else that in `init`.
KeyNames name_items(const KeyTable& items, const KeyTable& named,
                    std::span<const std::string> given, const ModelFile* init);

}  // namespace firth
