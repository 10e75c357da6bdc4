// libFuzzer's entry points, for the target that FIRTH_FUZZ names. It works in the current folder.
#include <cstdio>
#include <cstdlib>
#include <fstream>

#include "targets.h"

namespace {

firth::FuzzTarget chosen_target() {
  const char* const name = std::getenv("FIRTH_FUZZ");
  for (const firth::FuzzTarget& target : firth::fuzz_targets()) {
    if (name == nullptr) std::puts(std::string(target.name).c_str());
    if (name != nullptr && target.name == name) return target;
  }
  std::exit(name == nullptr ? 0 : 2);
}

const firth::FuzzTarget& target() {
  static const firth::FuzzTarget kTarget = chosen_target();
  return kTarget;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  for (int number = 0; const std::string& seed : target().seeds)
    std::ofstream("corpus/seed" + std::to_string(number++), std::ios::binary) << seed;
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  firth::run_fuzz_target(target(), {bytes, size}, std::filesystem::current_path());
  return 0;
}
// NOLINTEND(readability-identifier-naming)
