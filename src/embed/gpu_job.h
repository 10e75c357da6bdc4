// What training and inference on a GPU set up alike.
#pragma once

#include "embed/hyperparameters.h"
#include "embed/logistic_objective.h"
#include "gpu/memory.h"

namespace firth {

// More would not fit in the registers.
inline constexpr std::size_t kVectorWarpsPerMultiprocessor = 12;

// Copies the objective to the device. The caller adds the rows, the blocks and the scratch memory.
gpu::VectorJob make_gpu_job(const Hyperparameters& hyper,
                            std::span<const std::uint64_t> frequencies,
                            const LogisticObjective& objective, gpu::Memory& memory);

// Comes after the job's source of examples is set, on which its size depends.
void add_scratch(gpu::VectorJob& job, std::size_t warps, gpu::Memory& memory);

}  // namespace firth
