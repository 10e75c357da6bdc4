#include "base/fail.h"
#include "gpu/device.h"

namespace firth::gpu {

std::shared_ptr<Device> open_cuda() {
  fail<Error>(
      "--device cuda cannot be used: Firth was built without CUDA; use --device cpu, or put a "
      "working "
      "nvcc on the PATH and then build Firth from its source, with `make` or `pip install .`");
}

}  // namespace firth::gpu
