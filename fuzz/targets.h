// An entry point for each parser. Whatever the bytes, it returns or throws a `firth::Error`.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "firth/options.h"

namespace firth {

struct FuzzTarget {
  std::string_view name;
  // The file has the bytes under test, and its folder is the target's to write in. `mode` picks the
  // options.
  void (*parse)(const Path& file, unsigned mode);
  std::vector<std::string>
      seeds;  // Sound inputs to start from. The first byte of each is its mode.
};

std::vector<FuzzTarget> input_targets();
std::vector<FuzzTarget> model_targets();
std::vector<FuzzTarget> fuzz_targets();  // Both of those.

// False if the input was refused.
bool run_fuzz_target(const FuzzTarget& target, std::string_view input, const Path& folder);

}  // namespace firth
