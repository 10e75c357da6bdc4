// Formats of graphs that Firth does not read, and that could pass for a list of edges.
#pragma once

#include "io/input.h"

namespace firth {

// Throws an error that names the format. The input gives text, and is not moved.
void refuse_other_graph_formats(Input& input, const Path& path);

}  // namespace firth
