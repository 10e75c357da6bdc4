#include "gpu/memory.h"

#include <utility>

#include "base/fail.h"

namespace firth::gpu {

// The driver rounds each array up, and needs some memory to start a kernel.
Memory::Memory(std::shared_ptr<Device> device)
    : device_(std::move(device)), usable_(device_->free_bytes() / 20 * 19) {}

Memory::~Memory() {
  for (void* const array : arrays_) device_->release(array);
}

void Memory::check(std::string_view remedy) const {
  if (needed_ <= usable_) return;
  fail<Error>("this needs {:.1f} MB on the GPU, which has room for {:.1f} MB; {}, or --device cpu",
              static_cast<double>(needed_) / 1e6, static_cast<double>(usable_) / 1e6, remedy);
}

void* Memory::allocate_bytes(std::size_t bytes) {
  needed_ += bytes;
  if (bytes == 0 || needed_ > usable_) return nullptr;
  arrays_.reserve(arrays_.size() + 1);
  return arrays_.emplace_back(device_->allocate(bytes));
}

}  // namespace firth::gpu
