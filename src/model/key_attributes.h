// The attributes of a model's items or nodes, as its file keeps them. Here both are "items".
#pragma once

#include "formats/attributes.h"
#include "model/model_file.h"

namespace firth {

struct KeyAttributes {
  KeyAttributes() = default;
  explicit KeyAttributes(const ModelFile& model);
  // For the given items. Those that the table lacks keep what `init` has, if there is one. A new
  // attribute that only one item has would tell nothing, and is left out.
  KeyAttributes(const KeyTable& items, const AttributeTable& table, const ModelFile* init);

  void add_tensors(ModelDraft& draft) const;  // This must outlive the draft.

  Vocabulary keys;       // With the number of items that have each. Those of `init` come first.
  AttributeLists lists;  // One for each item; or none, if there is no attribute.
};

// The attributes that the model knows. Throws if it has none.
StoredKeys stored_attributes(const ModelFile& model);

}  // namespace firth
