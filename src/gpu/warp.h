// All that a kernel may ask of its warp. nvcc compiles these to single instructions. For any other
// compiler they are only declared, and the tests define them on 32 emulated lanes.
//
// A block is one warp. All its lanes must reach each `shuffle`, `ballot` and `sync` together, and
// only `sync` lets a lane read what another has written.
#pragma once

#include <cstdint>
#include <cstring>

#include "gpu/jobs.h"

#ifdef __CUDACC__
#define FIRTH_WARP __device__ __forceinline__
#define FIRTH_UNROLLED _Pragma("unroll")
#else
#define FIRTH_WARP inline
#define FIRTH_UNROLLED
#endif

namespace firth::gpu {

// A lane's part of a slice of a row.
struct alignas(16) Quad {
  float x, y, z, w;
};

#ifdef __CUDACC__

FIRTH_WARP unsigned lane() { return threadIdx.x; }
FIRTH_WARP unsigned warp() { return blockIdx.x; }
FIRTH_WARP std::uint32_t shuffle(std::uint32_t own, unsigned from) {
  return __shfl_sync(~0U, own, from);
}
FIRTH_WARP std::uint32_t ballot(bool vote) { return __ballot_sync(~0U, vote); }
FIRTH_WARP void sync() { __syncwarp(); }
FIRTH_WARP unsigned count_bits(std::uint32_t bits) { return __popc(bits); }

template <class T>
FIRTH_WARP T atomic_add(T* at, T amount) {
  return atomicAdd(at, amount);
}
FIRTH_WARP std::uint64_t atomic_add(std::uint64_t* at, std::uint64_t amount) {
  return atomicAdd(reinterpret_cast<unsigned long long*>(at), amount);
}

// For what other warps write. A plain load may find an old value in the multiprocessor's own cache.
// Unlike `__ldcg`, these tell the compiler to keep them in order with the lane's stores.
FIRTH_WARP Quad load_fresh(const Quad* at) {
  Quad value;
  asm volatile("ld.global.cg.v4.f32 {%0, %1, %2, %3}, [%4];"
               : "=f"(value.x), "=f"(value.y), "=f"(value.z), "=f"(value.w)
               : "l"(__cvta_generic_to_global(at))
               : "memory");
  return value;
}
template <class T>
FIRTH_WARP T load_fresh(const T* at) {
  return *static_cast<const volatile T*>(at);
}
// For a row that other warps write too. Whatever they have stored since its load is lost.
FIRTH_WARP void store_racing(Quad* at, Quad value) { *at = value; }

#else

unsigned lane();
unsigned warp();
std::uint32_t shuffle(std::uint32_t own, unsigned from);
std::uint32_t ballot(bool vote);
void sync();
inline unsigned count_bits(std::uint32_t bits) { return __builtin_popcount(bits); }

// Emulated lanes take turns on one thread.
template <class T>
T atomic_add(T* at, T amount) {
  *at += amount;
  return *at - amount;
}

// Other warps run between a load and the first store or warp operation after it.
void issue_load();
void await_loads();

template <class T>
T load_fresh(const T* at) {
  issue_load();
  return *at;
}
inline void store_racing(Quad* at, Quad value) {
  await_loads();
  *at = value;
}

#endif

template <class T>
FIRTH_WARP T least(T a, T b) {
  return a < b ? a : b;
}

FIRTH_WARP float shuffle(float own, unsigned from) {
  std::uint32_t bits = 0;
  memcpy(&bits, &own, sizeof(bits));
  bits = shuffle(bits, from);
  memcpy(&own, &bits, sizeof(bits));
  return own;
}

// The sum over this lane and those before it.
template <class T>
FIRTH_WARP T running_sum(T own) {
  FIRTH_UNROLLED for (unsigned gap = 1; gap < kLanes; gap *= 2) {
    const T earlier = shuffle(own, (lane() - gap) % kLanes);
    if (lane() >= gap) own += earlier;
  }
  return own;
}

// How many of the first `lanes` voted in a ballot.
FIRTH_WARP unsigned votes_before(std::uint32_t votes, unsigned lanes) {
  return count_bits(lanes < kLanes ? votes & ((1U << lanes) - 1) : votes);
}

// The number of the warp's next piece of work, from a counter that all warps share.
FIRTH_WARP std::uint32_t claim(std::uint32_t* counter) {
  return shuffle(lane() == 0 ? atomic_add(counter, 1U) : 0, 0);
}

}  // namespace firth::gpu
