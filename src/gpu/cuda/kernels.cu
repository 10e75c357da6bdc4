#include "gpu/cuda/kernels.h"
#include "gpu/gibbs.h"
#include "gpu/pieces.h"

namespace firth::gpu {
namespace {

// The bounds promise so many warps on a multiprocessor, which limits their registers.
template <bool kBag>
__global__ __launch_bounds__(kLanes, 12) void train(const __grid_constant__ VectorJob job) {
  __shared__ StepSpace space;
  train_blocks<kBag>(job, space);
}

__global__ __launch_bounds__(kLanes, 12) void infer(const __grid_constant__ VectorJob job) {
  __shared__ StepSpace space;
  infer_documents(job, space);
}

template <bool kShared>
__global__ __launch_bounds__(kLanes, 16) void sample(const __grid_constant__ GibbsJob job) {
  extern __shared__ float phi[];
  sample_runs(job, kShared ? phi : job.scratch + std::uint64_t{warp()} * job.topics);
}

}  // namespace

const void* kernel_for(const VectorJob& job) {
  const auto kernel = job.source == Source::kNewDocuments ? infer
                      : job.bag                           ? train<true>
                                                          : train<false>;
  return reinterpret_cast<const void*>(kernel);
}

const void* kernel_for(const GibbsJob& job) {
  return reinterpret_cast<const void*>(job.scratch == nullptr ? sample<true> : sample<false>);
}

}  // namespace firth::gpu
