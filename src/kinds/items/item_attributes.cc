#include "kinds/items/item_attributes.h"

namespace firth {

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

}  // namespace firth
