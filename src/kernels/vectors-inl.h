// Short names for the vectors of one SIMD target. The guard toggles, as Highway requires of a
// header that is compiled once for each target.
#if defined(FIRTH_KERNELS_VECTORS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FIRTH_KERNELS_VECTORS_INL_H
#undef FIRTH_KERNELS_VECTORS_INL_H
#else
#define FIRTH_KERNELS_VECTORS_INL_H
#endif

#include <hwy/aligned_allocator.h>
#include <hwy/highway.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "base/matrix.h"

// An array of vectors stays in registers only if every loop over it is unrolled.
#define FIRTH_UNROLLED _Pragma("GCC unroll 16")

// Tiles are arrays of vectors. SVE's types allow that only where the build fixes their length, and
// Highway must be told that the fixed types are vectors too.
#undef FIRTH_SIZED
#if HWY_TARGET == HWY_SVE_256 || HWY_TARGET == HWY_SVE2_128
#define FIRTH_SIZED __attribute__((arm_sve_vector_bits(__ARM_FEATURE_SVE_BITS)))
namespace hwy::HWY_NAMESPACE {
using SizedFloats FIRTH_SIZED = svfloat32_t;
using SizedInts FIRTH_SIZED = svint32_t;
template <>
struct DFromV_t<SizedFloats> : DFromV_t<svfloat32_t> {};
template <>
struct DFromV_t<SizedInts> : DFromV_t<svint32_t> {};
}  // namespace hwy::HWY_NAMESPACE
#else
#define FIRTH_SIZED
#endif

HWY_BEFORE_NAMESPACE();
namespace firth::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, 16>;  // At most a cache line, the unit of a row's padding.
using Floats FIRTH_SIZED = hn::Vec<FloatTag>;
constexpr FloatTag kFloats;
using IntTag = hn::RebindToSigned<FloatTag>;
using Ints FIRTH_SIZED = hn::Vec<IntTag>;
constexpr IntTag kInts;
constexpr std::size_t kLanes = hn::MaxLanes(kFloats);
constexpr std::size_t kRegisters = kLanes == 16 || HWY_ARCH_ARM_A64 ? 32 : 16;
constexpr std::size_t kFloatsPerCacheLine = kCacheLine / sizeof(float);

// On SVE, Highway 1.0.3 gives its own `Half` a quarter of the lanes.
template <class D>
using HalfTag = hn::CappedTag<float, hn::MaxLanes(D()) / 2>;

HWY_INLINE Floats load(const float* from) { return hn::Load(kFloats, from); }
HWY_INLINE void store(Floats v, float* to) { hn::Store(v, kFloats, to); }
HWY_INLINE Floats splat(float value) { return hn::Set(kFloats, value); }
HWY_INLINE float sum_of(Floats v) { return hn::GetLane(hn::SumOfLanes(kFloats, v)); }

// A kernel's scratch. A `Matrix` would ask the system for pages, and take its lock, for each block.
template <class T>
hwy::AlignedFreeUniquePtr<T[]> zeros(std::size_t count) {
  auto items = hwy::AllocateAligned<T>(count);
  if (!items) throw std::bad_alloc();
  std::fill_n(items.get(), count, T{});
  return items;
}

// Asks for the line as its only holder, which saves a second trip when another core has a copy.
HWY_INLINE void prefetch_to_write(const void* address) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
  asm volatile("prefetchw %0" : : "m"(*static_cast<const char*>(address)));
#else
  __builtin_prefetch(address, 1);
#endif
}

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
