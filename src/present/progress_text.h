// A job's progress as a line for people.
#pragma once

#include <string>

#include "firth/monitor.h"

namespace firth {

std::string duration_text(double seconds);

// False for training's first report, which comes before any work.
bool is_worth_showing(const Progress& progress);
std::string progress_text(const Progress& progress);
// With a bar, in so many columns at most: a line that wraps could not be drawn over.
std::string progress_bar(const Progress& progress, int columns);

}  // namespace firth
