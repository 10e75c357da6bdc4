// Which instruction set the kernels run on. The best that the processor has is chosen at run time.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace firth {

// The targets that this build and this processor share, best first: "AVX3", "AVX2", "NEON", ...
std::vector<std::string> simd_targets();

// For tests and benchmarks: runs all kernels on one of those. No kernel may be running.
void force_simd_target(std::string_view name);

}  // namespace firth
