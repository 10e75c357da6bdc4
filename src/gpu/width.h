// How many warps a launch runs at once.
#pragma once

#include "gpu/device.h"

namespace firth::gpu {

// Those that the input `allows`, but at least one and no more than the device holds. For measuring,
// FIRTH_GPU_WARPS in the environment takes the place of what the input allows.
std::size_t choose_warps(const Device& device, std::size_t per_multiprocessor, std::size_t allows);

}  // namespace firth::gpu
