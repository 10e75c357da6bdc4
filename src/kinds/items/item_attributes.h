// Reads the attributes of a recommender's items.
#pragma once

#include "formats/attributes.h"
#include "formats/events.h"
#include "model/key_attributes.h"

namespace firth {

inline const std::string kAttributeRowsTensor = "attribute_rows";

// Without an `id_column`, the column of items is found as that of `events` was. That of names may
// be absent. It warns through the tally's monitor.
AttributeTable read_item_attributes(std::span<const Path> inputs, const std::string& id_column,
                                    const ColumnNames& events, const TableFormat& format,
                                    RowTally& tally);

}  // namespace firth
