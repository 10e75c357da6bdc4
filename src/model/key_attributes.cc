#include "model/key_attributes.h"

namespace firth {
namespace {

const std::string kKeyAttributesPrefix = "attributes.";
const std::string kKeyListOffsets = "item_attributes.offsets";
const std::string kKeyListIds = "item_attributes.ids";

}  // namespace

KeyAttributes::KeyAttributes(const ModelFile& model) {
  if (!model.has(kKeyListIds)) return;
  keys = stored_attributes(model).vocabulary();
  const auto offsets = model.table<std::uint64_t>(kKeyListOffsets, model.size() + 1);
  const auto ids = model.view<Id>(kKeyListIds);
  for (std::size_t item = 0; item < model.size(); ++item) {
    const auto list = ids.slice(offsets[item], offsets[item + 1] - offsets[item]);
    if (std::ranges::any_of(list, [this](Id id) { return id >= keys.size(); }))
      model.fail_damaged("a key has an attribute that it lacks");
    lists.add({list.begin(), list.end()});
  }
}

KeyAttributes::KeyAttributes(const KeyTable& items, const AttributeTable& table,
                             const ModelFile* init) {
  const KeyAttributes old = init == nullptr ? KeyAttributes() : KeyAttributes(*init);
  for (Id id = 0; id < old.keys.size(); ++id) keys.add(old.keys.keys[id], 0);
  for (Id item = 0; item < items.size(); ++item) {
    std::vector<Id> list;
    if (const auto row = table.keys.find(items[item])) {
      for (const Id id : table.lists[*row]) {
        const std::string_view key = table.attributes.keys[id];
        if (table.attributes.counts[id] > 1 || old.keys.keys.find(key))
          list.push_back(keys.add(key, 0));
      }
    } else if (const auto before = old.keys.size() > 0 ? init->find(items[item]) : std::nullopt) {
      list.assign(old.lists[*before].begin(), old.lists[*before].end());
    }
    lists.add(std::move(list));
  }
  for (const Id id : lists.ids) ++keys.counts[id];
  if (keys.size() == 0) lists = {};
}

void KeyAttributes::add_tensors(ModelDraft& draft) const {
  if (keys.size() == 0) return;
  std::ranges::move(key_tensors(keys, kKeyAttributesPrefix), std::back_inserter(draft.tensors));
  draft.tensors.push_back(tensor_of(kKeyListOffsets, std::span(lists.offsets)));
  draft.tensors.push_back(tensor_of(kKeyListIds, std::span(lists.ids)));
}

StoredKeys stored_attributes(const ModelFile& model) {
  if (!model.has(kKeyListIds)) {
    fail<DataError>("{} can infer nothing, since it was trained without --attributes",
                    model.name());
  }
  return {model, kKeyAttributesPrefix};
}

}  // namespace firth
