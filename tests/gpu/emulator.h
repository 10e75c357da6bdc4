// A GPU on the host. It runs the kernels' own source, with a fiber for each lane, and is strict
// where a real one would fail in silence or only now and then.
#pragma once

#include "gpu/device.h"

namespace firth::gpu {

inline constexpr std::size_t kH100Multiprocessors = 132;

// The seed decides the order of the warps, and so every race.
std::shared_ptr<Device> open_emulator(std::size_t multiprocessors, std::uint64_t seed = 1);

}  // namespace firth::gpu
