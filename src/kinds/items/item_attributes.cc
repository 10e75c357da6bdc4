#include "kinds/items/item_attributes.h"

namespace firth {
namespace {

const std::string kItemAttributesPrefix = "attributes.";
const std::string kItemListOffsets = "item_attributes.offsets";
const std::string kItemListIds = "item_attributes.ids";

}  // namespace

AttributeTable read_item_attributes(std::span<const Path> inputs, const std::string& id_column,
                                    const ColumnNames& events, const TableFormat& format,
                                    RowTally& tally) {
  const std::vector<Column> columns = event_columns({}, events);
  Column item = *std::ranges::find(columns, "item", &Column::role);
  item.asked = id_column;
  item.last_resort = {"id", "key"};
  const std::string name = std::ranges::find(columns, "name", &Column::role)->preferred;
  AttributeTable table = read_attributes(inputs, item, name, format, tally);
  tally.report_warnings();
  return table;
}

ItemAttributes::ItemAttributes(const ModelFile& model) {
  if (!model.has(kItemListIds)) return;
  keys = stored_attributes(model).vocabulary();
  const auto offsets = model.table<std::uint64_t>(kItemListOffsets, model.size() + 1);
  const auto ids = model.view<Id>(kItemListIds);
  for (std::size_t item = 0; item < model.size(); ++item) {
    const auto list = ids.slice(offsets[item], offsets[item + 1] - offsets[item]);
    if (std::ranges::any_of(list, [this](Id id) { return id >= keys.size(); }))
      model.fail_damaged("an item has an attribute that it lacks");
    lists.add({list.begin(), list.end()});
  }
}

ItemAttributes::ItemAttributes(const KeyTable& items, const AttributeTable& table,
                               const ModelFile* init) {
  const ItemAttributes old = init == nullptr ? ItemAttributes() : ItemAttributes(*init);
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

void ItemAttributes::add_tensors(ModelDraft& draft) const {
  if (keys.size() == 0) return;
  std::ranges::move(key_tensors(keys, kItemAttributesPrefix), std::back_inserter(draft.tensors));
  draft.tensors.push_back(tensor_of(kItemListOffsets, std::span(lists.offsets)));
  draft.tensors.push_back(tensor_of(kItemListIds, std::span(lists.ids)));
}

StoredKeys stored_attributes(const ModelFile& model) {
  if (!model.has(kItemListIds)) {
    fail<DataError>("{} can infer nothing, since it was trained without --attributes",
                    model.name());
  }
  return {model, kItemAttributesPrefix};
}

}  // namespace firth
