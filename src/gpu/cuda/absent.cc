#include "base/fail.h"
#include "gpu/device.h"

namespace firth::gpu {

std::shared_ptr<Device> open_cuda() {
  fail<Error>(
      "--device cuda cannot be used: Firth was built without CUDA; build it with nvcc on the PATH, "
      "or use --device cpu");
}

}  // namespace firth::gpu
