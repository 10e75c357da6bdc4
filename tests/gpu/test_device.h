// The GPU of a test: the emulator, or the real one if FIRTH_TEST_CUDA is set.
#pragma once

#include <cstdlib>
#include <utility>

#include "gpu/emulator.h"
#include "support/support.h"

namespace firth {

// It can pretend to have little memory, and notes how it is used.
class TestDevice final : public gpu::Device {
 public:
  explicit TestDevice(std::size_t emulated_multiprocessors = 1)
      : real_(std::getenv("FIRTH_TEST_CUDA") != nullptr
                  ? gpu::open_cuda()
                  : gpu::open_emulator(emulated_multiprocessors)) {}

  std::size_t room = -1;
  std::size_t most_warps = 0;
  std::size_t bytes_beside_kernels = 0;  // Uploaded while one ran.

  std::size_t multiprocessors() const override { return real_->multiprocessors(); }
  std::size_t free_bytes() const override { return std::min(room, real_->free_bytes()); }
  void* allocate(std::size_t bytes) override { return real_->allocate(bytes); }
  void release(void* memory) noexcept override { real_->release(memory); }
  void upload(void* to, const void* from, std::size_t bytes) override {
    bytes_beside_kernels += busy_ ? bytes : 0;
    real_->upload(to, from, bytes);
  }
  void download(void* to, const void* from, std::size_t bytes) override {
    real_->download(to, from, bytes);
  }
  void launch(const gpu::VectorJob& job, std::size_t warps) override { start(job, warps); }
  void launch(const gpu::GibbsJob& job, std::size_t warps) override { start(job, warps); }
  void wait() override {
    real_->wait();
    busy_ = false;
  }

 private:
  void start(const auto& job, std::size_t warps) {
    real_->launch(job, warps);
    most_warps = std::max(most_warps, warps);
    busy_ = true;
  }

  std::shared_ptr<gpu::Device> real_;
  bool busy_ = false;
};

class OnGpu : public testing::Test {
 protected:
  OnGpu() {
    gpu::open_device = [this] { return device; };
  }
  ~OnGpu() override {
    gpu::open_device = gpu::open_cuda;
    force_warps("");
  }

  // A test's input is too small to be given more than one warp.
  static void force_warps(const char* count) { setenv("FIRTH_GPU_WARPS", count, 1); }

  std::shared_ptr<TestDevice> device = std::make_shared<TestDevice>();
  Folder folder;
  const RunOptions cuda{.device = Device::kCuda};
};

}  // namespace firth
