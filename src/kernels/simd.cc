#include "kernels/simd.h"

#include <hwy/targets.h>

#include "base/fail.h"

namespace firth {
namespace {

const std::vector<std::int64_t>& targets() {
  static const std::vector<std::int64_t> found = hwy::SupportedAndGeneratedTargets();
  return found;
}

}  // namespace

std::vector<std::string> simd_targets() {
  std::vector<std::string> names;
  for (const std::int64_t target : targets()) names.emplace_back(hwy::TargetName(target));
  return names;
}

void force_simd_target(std::string_view name) {
  for (const std::int64_t target : targets()) {
    if (name == hwy::TargetName(target)) {
      hwy::SetSupportedTargetsForTest(target);
      return;
    }
  }
  fail<OptionError>("this machine has no SIMD target {}", excerpt(name));
}

}  // namespace firth
