// Firth's calls to the CUDA runtime, against a mock of it that has two GPUs. It is a program of its
// own, since these definitions take the place of the runtime's.
#include <cuda_runtime_api.h>
#include <gtest/gtest.h>

#include <thread>

#include "gpu/cuda/kernels.h"
#include "gpu/device.h"

namespace {

thread_local int current_device = 0;  // NOLINT(*-avoid-non-const-global-variables)

cudaError_t succeed_on_first_device() {
  EXPECT_EQ(current_device, 0);
  return cudaSuccess;
}

cudaError_t give(int* to, int value) {
  *to = value;
  return cudaSuccess;
}

}  // namespace

// NOLINTBEGIN(readability-*): the names are CUDA's.
cudaError_t cudaDriverGetVersion(int* version) { return give(version, CUDART_VERSION); }
cudaError_t cudaGetDeviceCount(int* count) { return give(count, 2); }
cudaError_t cudaGetDevice(int* device) { return give(device, current_device); }
cudaError_t cudaSetDevice(int device) { return give(&current_device, device); }
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr, int device) {
  return give(value, device == 0 ? 132 : 40);
}
const char* cudaGetErrorString(cudaError_t) { return "an error"; }
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes*, const void*) {
  return succeed_on_first_device();
}
cudaError_t cudaStreamCreateWithFlags(cudaStream_t*, unsigned) { return succeed_on_first_device(); }
cudaError_t cudaStreamDestroy(cudaStream_t) { return succeed_on_first_device(); }
cudaError_t cudaStreamSynchronize(cudaStream_t) { return succeed_on_first_device(); }
cudaError_t cudaMemGetInfo(size_t*, size_t*) { return succeed_on_first_device(); }
cudaError_t cudaMalloc(void**, size_t) { return succeed_on_first_device(); }
cudaError_t cudaFree(void*) { return succeed_on_first_device(); }
cudaError_t cudaMemcpyAsync(void*, const void*, size_t, cudaMemcpyKind, cudaStream_t) {
  return succeed_on_first_device();
}
cudaError_t cudaLaunchKernel(const void*, dim3, dim3, void**, size_t, cudaStream_t) {
  return succeed_on_first_device();
}
// NOLINTEND(readability-*)

namespace firth::gpu {

const void* kernel_for(const VectorJob& /*job*/) { return nullptr; }
const void* kernel_for(const GibbsJob& /*job*/) { return nullptr; }

namespace {

// Each call comes from a new thread, on which another library has chosen the second GPU.
TEST(CurrentDevice, IsSetForEveryCallAndThenPutBack) {
  std::shared_ptr<Device> device;
  const std::function<void()> calls[] = {[&] { device = open_cuda(); },
                                         [&] { EXPECT_EQ(device->multiprocessors(), 132); },
                                         [&] { device->free_bytes(); },
                                         [&] { device->allocate(1); },
                                         [&] { device->upload(nullptr, nullptr, 1); },
                                         [&] { device->launch(VectorJob(), 1); },
                                         [&] { device->launch(GibbsJob(), 1); },
                                         [&] { device->wait(); },
                                         [&] { device->download(nullptr, nullptr, 1); },
                                         [&] { device->release(nullptr); },
                                         [&] { device.reset(); }};
  for (const std::function<void()>& call : calls) {
    const std::jthread thread([&] {
      current_device = 1;
      call();
      EXPECT_EQ(current_device, 1);
    });
  }
}

}  // namespace
}  // namespace firth::gpu
