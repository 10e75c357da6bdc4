#include "kinds/graph/node_attributes.h"

#include "graph/sides.h"

namespace firth {

AttributeTable read_node_attributes(const Path& path, const std::string& flag,
                                    const std::string& asked, const EdgeFormat& format,
                                    const Monitor& monitor) {
  const std::vector<Column> ends = edge_columns(format);
  Column node = {"node", flag, asked, {"node", "vertex"}, {"id", "key"}};
  for (const Column& end : std::span(ends).first(2))
    node.last_resort.push_back(column_name(end.preferred.empty() ? end.role : end.preferred));
  RowTally tally(monitor);
  AttributeTable table =
      read_attributes({&path, 1}, node, "", {.encoding = format.encoding}, tally);
  tally.report_warnings();
  if (!format.bipartite) return table;

  const std::string name = column_name(tally.scan.account.columns["node"]);
  const Side side = name == node.last_resort[0]   ? Side::kLeft
                    : name == node.last_resort[1] ? Side::kRight
                                                  : Side::kNeither;
  KeyTable keys;
  std::string buffer;
  for (Id id = 0; id < table.keys.size(); ++id) {
    const std::string_view key = key_on(side, table.keys[id], buffer);
    if (side_of(key) == Side::kNeither) {
      fail<DataError>(
          "{} does not say which side {} is on; call its column {} or {}, or write left: or right: "
          "before each id",
          path.string(), excerpt(key), excerpt(node.last_resort[0]), excerpt(node.last_resort[1]));
    }
    if (keys.add(key) != id)
      fail<DataError>("{} has {} with and without its side; keep one", path.string(), excerpt(key));
  }
  table.keys = std::move(keys);
  return table;
}

}  // namespace firth
