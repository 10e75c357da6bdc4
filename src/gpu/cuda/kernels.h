// The kernels that nvcc compiled, as `cudaLaunchKernel` takes them. Each has its job as its only
// argument, and runs in blocks of one warp.
#pragma once

#include "gpu/jobs.h"

namespace firth::gpu {

const void* kernel_for(const VectorJob& job);
const void* kernel_for(const GibbsJob& job);

}  // namespace firth::gpu
