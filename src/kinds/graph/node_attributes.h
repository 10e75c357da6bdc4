// Reads the table of --attributes for a graph.
#pragma once

#include "formats/attributes.h"
#include "formats/edge_list.h"

namespace firth {

// Its keys are nodes: in a bipartite graph, with their sides. `flag` names the column of nodes,
// which `asked` may give. Otherwise it has a usual name, or that of either end among the format's
// trained columns.
AttributeTable read_node_attributes(const Path& path, const std::string& flag,
                                    const std::string& asked, const EdgeFormat& format,
                                    const Monitor& monitor);

}  // namespace firth
