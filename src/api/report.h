// Gathers what a report shows.
#pragma once

#include "firth/model.h"

namespace firth {

// The report's HTML, which is also written to `path` unless that is empty.
std::string report_page(const Model& model, const Path& path, const std::vector<Path>& inputs,
                        ReportOptions options, const Monitor& caller);

}  // namespace firth
