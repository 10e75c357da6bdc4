// A dense table of numbers whose rows start on cache lines, as the kernels need them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>

#include "platform/pages.h"

namespace firth {

inline constexpr std::size_t kCacheLine = 64;

constexpr std::size_t divide_up(std::size_t value, std::size_t divisor) {
  return (value + divisor - 1) / divisor;
}

constexpr std::size_t round_up(std::size_t value, std::size_t multiple) {
  return divide_up(value, multiple) * multiple;
}

// The elements that a row of `width` takes, padding included.
template <class T>
constexpr std::size_t padded(std::size_t width) {
  return round_up(width, kCacheLine / sizeof(T));
}

// Rows lie far apart in memory, so loops over them ask for the row this many turns ahead.
inline constexpr std::size_t kRowsAhead = 8;

inline void prefetch_bytes(const void* start, std::size_t bytes) {
  for (std::size_t at = 0; at < bytes; at += kCacheLine)
    __builtin_prefetch(static_cast<const char*>(start) + at);
}

// Starts as zeros. Kernels read and write the padding, and rely on it staying zero.
template <class T>
class Matrix {
 public:
  Matrix() = default;
  Matrix(std::size_t rows, std::size_t width, Backing backing = Backing::kReserved)
      : rows_(rows), width_(width), pages_(allocate_pages(rows * stride() * sizeof(T), backing)) {}

  std::size_t rows() const { return rows_; }
  std::size_t width() const { return width_; }
  std::size_t stride() const { return padded<T>(width_); }

  T* data() { return static_cast<T*>(pages_.get()); }
  const T* data() const { return static_cast<const T*>(pages_.get()); }
  std::span<T> operator[](std::size_t row) { return {data() + row * stride(), width_}; }
  std::span<const T> operator[](std::size_t row) const { return {data() + row * stride(), width_}; }

 private:
  std::size_t rows_ = 0;
  std::size_t width_ = 0;
  Pages pages_;
};

inline float squared_length(std::span<const float> row) {
  return std::transform_reduce(row.begin(), row.end(), row.begin(), 0.0F);
}

}  // namespace firth
