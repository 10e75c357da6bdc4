// The only calls to the CUDA runtime. It is linked statically, and looks for the driver only here.
#include <cuda_runtime_api.h>

#include <utility>

#include "base/fail.h"
#include "gpu/cuda/kernels.h"
#include "gpu/device.h"

namespace firth::gpu {
namespace {

constexpr int kDeviceNumber = 0;  // The first that CUDA_VISIBLE_DEVICES shows.

// Calls the runtime with Firth's GPU as the thread's current device, and then puts back the one
// that was. Each thread has its own, which another library in the process, such as PyTorch, may
// have set.
template <class Call>
cudaError_t on_own_device(const Call& call) {
  int before = kDeviceNumber;
  cudaError_t result = cudaGetDevice(&before);
  if (result == cudaSuccess) result = cudaSetDevice(kDeviceNumber);
  if (result == cudaSuccess) result = call();
  const cudaError_t restored = before == kDeviceNumber ? cudaSuccess : cudaSetDevice(before);
  return result == cudaSuccess ? restored : result;
}

void check_cuda(cudaError_t result, std::string_view doing) {
  if (result != cudaSuccess)
    fail<Error>("the GPU failed while {}: {}", doing, cudaGetErrorString(result));
}

[[noreturn]] void fail_unusable(std::string_view reason) {
  fail<Error>("--device cuda cannot be used: {}; use --device cpu", reason);
}

std::string cuda_version(int number) {
  return fmt::format("{}.{}", number / 1000, number % 1000 / 10);
}

void check_usable() {
  int driver = 0;
  check_cuda(cudaDriverGetVersion(&driver), "asking for its driver");
  if (driver == 0) fail_unusable("this machine has no NVIDIA driver");
  int devices = 0;
  const cudaError_t found = cudaGetDeviceCount(&devices);
  if (found == cudaErrorInsufficientDriver) {
    fail_unusable(fmt::format("the NVIDIA driver is for CUDA {}, and Firth was built with {}",
                              cuda_version(driver), cuda_version(CUDART_VERSION)));
  }
  if (found != cudaSuccess) fail_unusable(cudaGetErrorString(found));
  cudaFuncAttributes unused{};
  const cudaError_t loaded =
      on_own_device([&] { return cudaFuncGetAttributes(&unused, kernel_for(VectorJob())); });
  if (loaded != cudaSuccess) fail_unusable(cudaGetErrorString(loaded));
}

// Kernels run on the default stream, and copies beside them on one that does not wait for it.
class Cuda final : public Device {
 public:
  Cuda() {
    check_usable();
    call("describing itself", [this] {
      return cudaDeviceGetAttribute(&multiprocessors_, cudaDevAttrMultiProcessorCount,
                                    kDeviceNumber);
    });
    call("starting", [this] { return cudaStreamCreateWithFlags(&copies_, cudaStreamNonBlocking); });
  }
  Cuda(const Cuda&) = delete;
  Cuda& operator=(const Cuda&) = delete;
  // Every result was read before this, so a failure here can lose nothing.
  ~Cuda() override {
    on_own_device([this] { return cudaStreamDestroy(copies_); });
  }

  std::size_t multiprocessors() const override { return multiprocessors_; }

  std::size_t free_bytes() const override {
    std::size_t free = 0;
    std::size_t total = 0;
    call("measuring its memory", [&] { return cudaMemGetInfo(&free, &total); });
    return free;
  }

  void* allocate(std::size_t bytes) override {
    void* memory = nullptr;
    call(fmt::format("setting {} bytes aside", bytes), [&] { return cudaMalloc(&memory, bytes); });
    return memory;
  }

  void release(void* memory) noexcept override {
    const cudaError_t result = on_own_device([&] { return cudaFree(memory); });
    if (result != cudaSuccess) released_ = result;
  }

  void upload(void* to, const void* from, std::size_t bytes) override {
    copy(to, from, bytes, cudaMemcpyHostToDevice);
  }
  void download(void* to, const void* from, std::size_t bytes) override {
    copy(to, from, bytes, cudaMemcpyDeviceToHost);
  }

  void launch(const VectorJob& job, std::size_t warps) override { start(job, warps, 0); }
  void launch(const GibbsJob& job, std::size_t warps) override {
    start(job, warps, job.scratch == nullptr ? job.topics * sizeof(float) : 0);
  }
  void wait() override {
    call("running a kernel", [] { return cudaStreamSynchronize(nullptr); });
  }

 private:
  template <class Call>
  void call(std::string_view doing, const Call& runtime) const {
    check_cuda(released_, "freeing memory");
    check_cuda(on_own_device(runtime), doing);
  }

  void copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind direction) const {
    call("copying", [&] { return cudaMemcpyAsync(to, from, bytes, direction, copies_); });
    call("copying", [&] { return cudaStreamSynchronize(copies_); });
  }

  template <class Job>
  void start(Job job, std::size_t warps, std::size_t shared_bytes) const {
    void* arguments[] = {&job};
    call("starting a kernel", [&] {
      return cudaLaunchKernel(kernel_for(job), dim3(warps), dim3(kLanes), arguments, shared_bytes,
                              nullptr);
    });
  }

  int multiprocessors_ = 0;
  cudaStream_t copies_ = nullptr;
  cudaError_t released_ = cudaSuccess;
};

}  // namespace

std::shared_ptr<Device> open_cuda() { return std::make_shared<Cuda>(); }

}  // namespace firth::gpu
