// Reads a tensor file through a memory map. Opening checks the header; each chunk of data is
// checked when it is first used, so a huge file opens at once and no damaged byte is ever used.
#pragma once

#include <atomic>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "model/tensor.h"

namespace firth {

class TensorFile;

// Valid while its file is. Threads may share it.
template <class T>
class TensorView {
 public:
  TensorView() = default;
  TensorView(const TensorFile& file, std::span<const T> unchecked, Shape shape)
      : file_(&file), unchecked_(unchecked), shape_(std::move(shape)) {}

  std::size_t size() const { return unchecked_.size(); }
  std::size_t rows() const { return shape_.at(0); }
  std::size_t width() const { return shape_.size() > 1 ? shape_[1] : 1; }

  std::span<const T> slice(std::size_t first, std::size_t count) const;
  std::span<const T> all() const { return slice(0, size()); }
  std::span<const T> row(std::size_t index) const { return slice(index * width(), width()); }
  T operator[](std::size_t index) const { return slice(index, 1)[0]; }

 private:
  const TensorFile* file_ = nullptr;
  std::span<const T> unchecked_;
  Shape shape_;
};

class TensorFile {
 public:
  explicit TensorFile(const File& file);
  TensorFile(const TensorFile&) = delete;
  TensorFile& operator=(const TensorFile&) = delete;
  ~TensorFile() = default;

  const std::string& name() const { return name_; }
  const Metadata& metadata() const { return metadata_; }
  bool has(const std::string& tensor) const { return entries_.contains(tensor); }

  template <class T>
  TensorView<T> view(const std::string& tensor) const {
    const Entry& found = entry(tensor, dtype_of<T>(), sizeof(T));
    const auto* const first = reinterpret_cast<const T*>(found.bytes.data());
    return {*this, {first, found.bytes.size() / sizeof(T)}, found.shape};
  }

  // All but the checksums, as they would be written again. They are valid while this is.
  std::vector<Tensor> tensors() const;

  void verify(std::string_view part_of_data) const;
  // The whole file, verified.
  std::string_view bytes() const;

  [[noreturn]] void fail_damaged(std::string_view how) const;

 private:
  struct Entry {
    std::string dtype;
    Shape shape;
    std::string_view bytes;
  };
  void read_header(std::string_view header);
  const Entry& entry(const std::string& tensor, std::string_view dtype,
                     std::size_t element_bytes) const;
  std::uint64_t checksum(std::size_t index) const;

  std::string name_;
  Pages pages_;
  std::string_view whole_;
  std::string_view data_;  // Between the header and the checksums.
  std::string_view checksums_;
  Metadata metadata_;
  std::map<std::string, Entry> entries_;
  mutable std::vector<std::atomic<bool>> verified_;
};

template <class T>
std::span<const T> TensorView<T>::slice(std::size_t first, std::size_t count) const {
  if (first > size() || count > size() - first) file_->fail_damaged("it points outside a tensor");
  const std::span<const T> part = unchecked_.subspan(first, count);
  file_->verify(bytes_of(part));
  return part;
}

}  // namespace firth
