#include "peak.h"

#include "base/stopwatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "peak.cc"
#include <hwy/foreach_target.h>

#include "kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace firth::HWY_NAMESPACE {
namespace {

double measure_peak() {
  constexpr std::size_t kChains = 12;  // Enough to cover the latency on any current core.
  constexpr std::size_t kSteps = 100'000'000;
  volatile float opaque = 0.5F;
  Floats chains[kChains];
  FIRTH_UNROLLED for (Floats& chain : chains)
    chain = splat(opaque);
  const Floats half = splat(opaque);

  const Stopwatch stopwatch;
  for (std::size_t step = 0; step < kSteps; ++step) {
    FIRTH_UNROLLED for (Floats& chain : chains)
      chain = hn::MulAdd(chain, half, half);
  }
  FIRTH_UNROLLED for (const Floats& chain : chains)
    opaque = hn::GetLane(hn::SumOfLanes(kFloats, chain));
  return 2.0 * kLanes * kChains * kSteps / stopwatch.seconds();
}

}  // namespace
}  // namespace firth::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace firth {

HWY_EXPORT(measure_peak);

double multiply_add_peak() { return HWY_DYNAMIC_DISPATCH(measure_peak)(); }

}  // namespace firth
#endif
