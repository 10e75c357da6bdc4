// Shell completion. The scripts are only glue: on each Tab they ask the program, which answers from
// its real commands and flags, so a script that a user has saved is never out of date.
#pragma once

#include <span>
#include <string_view>

#include "command.h"

namespace firth::cli {

// The scripts run `firth __complete WORD...`, whose last word is the one under the cursor.
inline constexpr std::string_view kCompletionRequest = "__complete";

// Prints a line for each candidate, with a tab before its description. Returns false if the shell
// should complete the name of a file instead.
bool print_completions(const CLI::App& program, std::span<const char* const> words);

}  // namespace firth::cli
