#include "targets.h"

#include <algorithm>
#include <fstream>
#include <iterator>

#include "firth/error.h"

namespace firth {

std::vector<FuzzTarget> fuzz_targets() {
  std::vector<FuzzTarget> targets = input_targets();
  std::ranges::move(model_targets(), std::back_inserter(targets));
  return targets;
}

bool run_fuzz_target(const FuzzTarget& target, std::string_view input, const Path& folder) try {
  if (input.empty()) return false;
  const Path file = folder / "input";
  std::filesystem::remove(file);
  std::ofstream(file, std::ios::binary) << input.substr(1);
  target.parse(file, static_cast<unsigned char>(input[0]));
  return true;
} catch (const Interrupted&) {
  return true;
} catch (const Error&) {
  return false;
}

}  // namespace firth
