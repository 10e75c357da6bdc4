// What training and inference on a GPU set up alike.
#pragma once

#include "embed/hyperparameters.h"
#include "embed/objective.h"
#include "gpu/memory.h"

namespace firth {

// More would not fit in the registers.
inline constexpr std::size_t kVectorWarpsPerMultiprocessor = 12;

// A job for text, with its objective on the device. It lacks rows, scratch and blocks.
gpu::VectorJob make_gpu_job(const Hyperparameters& hyper,
                            std::span<const std::uint64_t> frequencies, const Objective& objective,
                            gpu::Memory& memory);

// For a job that knows its source.
void add_scratch(gpu::VectorJob& job, std::size_t warps, gpu::Memory& memory);

}  // namespace firth
