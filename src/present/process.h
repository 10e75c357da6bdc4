// What the command needs to know of its surroundings, and of the files that the library writes.
#pragma once

#include <functional>

#include "firth/options.h"

namespace firth {

// Whether a launcher started this process as a rank other than 0. It does not initialise MPI.
bool is_later_rank();

void for_each_line_of_standard_input(const std::function<void(std::string_view)>& visit);

// Throws if writing `output` would replace `input`.
void check_keeps(const Path& output, const Path& input);

// The second file of an export, which has its keys; empty if the format has none.
Path export_key_file(const Path& output, std::string_view format);
// Where `compare_topics` writes its model of so many topics.
Path compared_model_path(const Path& output, std::int64_t topics);
// The model file of the run that wrote a checkpoint; empty if it had none. A finished model, if
// it is taken, is its own.
Path resumed_model_path(const Path& checkpoint, bool takes_models);

}  // namespace firth
