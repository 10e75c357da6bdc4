// A fixture whose tests run once on each SIMD target of this machine.
#pragma once

#include "kernels/simd.h"
#include "support/support.h"

namespace firth {

class OnEveryTarget : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override { force_simd_target(GetParam()); }
  void TearDown() override { force_simd_target(simd_targets().front()); }
};

// NOLINTBEGIN(bugprone-macro-parentheses)
#define FIRTH_ON_EVERY_TARGET(suite)                                       \
  using suite = OnEveryTarget;                                             \
  INSTANTIATE_TEST_SUITE_P(Simd, suite, testing::ValuesIn(simd_targets()), \
                           [](const auto& each) { return each.param; })
// NOLINTEND(bugprone-macro-parentheses)

}  // namespace firth
