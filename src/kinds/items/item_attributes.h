// The attributes of a recommender's items: where they come from, and how its file keeps them.
#pragma once

#include "formats/attributes.h"
#include "formats/events.h"
#include "model/model_file.h"

namespace firth {

inline const std::string kAttributeRowsTensor = "attribute_rows";

// Without an `id_column`, the column of items is found as that of `events` was. That of names may
// be absent. It warns through the tally's monitor.
AttributeTable read_item_attributes(std::span<const Path> inputs, const std::string& id_column,
                                    const ColumnNames& events, const TableFormat& format,
                                    RowTally& tally);

struct ItemAttributes {
  ItemAttributes() = default;
  explicit ItemAttributes(const ModelFile& model);
  // For the given items. Those that the table lacks keep what `init` has, if there is one. A new
  // attribute that only one item has would tell nothing, and is left out.
  ItemAttributes(const KeyTable& items, const AttributeTable& table, const ModelFile* init);

  void add_tensors(ModelDraft& draft) const;  // This must outlive the draft.

  Vocabulary keys;       // With the number of items that have each. Those of `init` come first.
  AttributeLists lists;  // One for each item; or none, if there is no attribute.
};

// The attributes that the model has rows for. Throws if it has none.
StoredKeys stored_attributes(const ModelFile& model);

}  // namespace firth
