// The whole command as a function, which the Python module calls too.
#pragma once

namespace firth::cli {

// Returns the exit status. It takes over signals and the standard streams, so call it only once.
int run_command_line(int argc, const char* const* argv);

}  // namespace firth::cli
