// A GPU, as far as Firth uses one. A failure of any call is thrown as an `Error`.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>

#include "gpu/jobs.h"

namespace firth::gpu {

// Any thread may use it, but only one at a time.
class Device {
 public:
  Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  virtual std::size_t multiprocessors() const = 0;
  virtual std::size_t free_bytes() const = 0;

  virtual void* allocate(std::size_t bytes) = 0;
  // Waits for the kernel. A failure is thrown by the next call, since destructors call this one.
  virtual void release(void* memory) noexcept = 0;

  // These return when the copy is done, and do not wait for a kernel.
  virtual void upload(void* to, const void* from, std::size_t bytes) = 0;
  virtual void download(void* to, const void* from, std::size_t bytes) = 0;

  // These return at once. One kernel runs at a time, so `wait` comes before the next.
  virtual void launch(const VectorJob& job, std::size_t warps) = 0;
  virtual void launch(const GibbsJob& job, std::size_t warps) = 0;
  virtual void wait() = 0;
};

// The first GPU that CUDA shows. If there is none to use, the error says why.
std::shared_ptr<Device> open_cuda();

// What `--device cuda` opens. Tests put an emulator here.
inline std::function<std::shared_ptr<Device>()> open_device = open_cuda;

}  // namespace firth::gpu
