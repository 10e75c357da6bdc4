// A GPU on the host. It runs the kernels' own source, with a fiber for each lane, and is strict
// where a real one would fail in silence or only now and then.
#pragma once

#include "gpu/device.h"

namespace firth::gpu {

std::shared_ptr<Device> open_emulator(std::size_t multiprocessors);

}  // namespace firth::gpu
