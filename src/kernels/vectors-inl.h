// Short names for the vectors of one SIMD target. The guard toggles, as Highway requires of a
// header that is compiled once for each target.
#if defined(FIRTH_KERNELS_VECTORS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FIRTH_KERNELS_VECTORS_INL_H
#undef FIRTH_KERNELS_VECTORS_INL_H
#else
#define FIRTH_KERNELS_VECTORS_INL_H
#endif

#include <hwy/highway.h>

#include <cstddef>
#include <cstdint>

// An array of vectors stays in registers only if every loop over it is unrolled.
#define FIRTH_UNROLLED _Pragma("GCC unroll 16")

HWY_BEFORE_NAMESPACE();
namespace firth::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, 16>;  // At most a cache line, the unit of a row's padding.
using Floats = hn::Vec<FloatTag>;
constexpr FloatTag kFloats;
constexpr std::size_t kLanes = hn::MaxLanes(kFloats);

HWY_INLINE Floats load(const float* from) { return hn::Load(kFloats, from); }
HWY_INLINE void store(Floats v, float* to) { hn::Store(v, kFloats, to); }
HWY_INLINE Floats splat(float value) { return hn::Set(kFloats, value); }

// Keeps g++ from loading an operand again for each use, which makes a tile wait on its loads.
HWY_INLINE Floats in_register(Floats v) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
  asm("" : "+v"(v.raw));
#endif
  return v;
}

}  // namespace firth::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
