// A job's arrays on a device. Once one does not fit, it only counts the rest, so that the error can
// give the size of the whole job.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "base/alias_table.h"
#include "gpu/device.h"

namespace firth::gpu {

// Its pointers may be used only after `check`.
class Memory {
 public:
  explicit Memory(std::shared_ptr<Device> device);
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;
  ~Memory();

  Device& device() const { return *device_; }
  std::size_t bytes_left() const { return needed_ < usable_ ? usable_ - needed_ : 0; }

  // Throws, with the remedy, if anything did not fit.
  void check(std::string_view remedy) const;

  // Its contents are undefined. Null if it is empty.
  template <class T>
  T* allocate(std::size_t count) {
    return static_cast<T*>(allocate_bytes(count * sizeof(T)));
  }

  template <class Range>
  auto* copy(const Range& values) {
    auto* const array = allocate<std::ranges::range_value_t<Range>>(std::size(values));
    if (array != nullptr) upload(array, values);
    return array;
  }

  AliasCells copy_table(const AliasTable& table) {
    const auto [cells, size] = table.view();
    return {copy(std::span(cells, size)), size};
  }

  template <class T, class Range>
  void upload(T* to, const Range& values) const {
    const std::span<const T> from(values);
    if (!from.empty()) device_->upload(to, from.data(), from.size_bytes());
  }

  template <class T, class Range>
  void download(Range&& values, const T* from) const {
    const std::span<T> to(values);
    if (!to.empty()) device_->download(to.data(), from, to.size_bytes());
  }

 private:
  void* allocate_bytes(std::size_t bytes);

  std::shared_ptr<Device> device_;
  std::size_t usable_;
  std::size_t needed_ = 0;
  std::vector<void*> arrays_;
};

}  // namespace firth::gpu
