// What ranks send each other: plain values and lists of them, read back in place and in order.
// The ranks run one build on one kind of processor, so nothing is converted.
#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/fail.h"
#include "base/hash.h"
#include "base/matrix.h"

namespace firth {

inline constexpr std::size_t kMessageAlignment = 8;

[[noreturn]] inline void fail_out_of_step() {
  fail<Error>("the ranks are out of step; start the same command and build on all of them");
}

class Writer {
 public:
  template <class T>
  Writer& value(const T& item) {
    static_assert(std::is_trivially_copyable_v<T>);
    return append(bytes_of(std::span(&item, 1)));
  }

  template <class Items>
  Writer& list(const Items& items) {
    return value<std::uint64_t>(items.size()).append(bytes_of(std::span(items)));
  }

  std::string take() { return std::move(bytes_); }

 private:
  Writer& append(std::string_view bytes) {
    bytes_ += bytes;
    bytes_.resize(round_up(bytes_.size(), kMessageAlignment));
    return *this;
  }

  std::string bytes_;
};

// What it returns is valid while the message is.
class Reader {
 public:
  explicit Reader(const std::string& message) : rest_(message) {}
  explicit Reader(std::string&&) = delete;

  template <class T>
  T value() {
    T item;
    std::memcpy(&item, next(sizeof item), sizeof item);
    return item;
  }

  template <class T>
  std::span<const T> list() {
    const auto size = value<std::uint64_t>();
    return {reinterpret_cast<const T*>(next(size * sizeof(T))), size};
  }

  template <class T>
  std::vector<T> vector() {
    const std::span<const T> items = list<T>();
    return {items.begin(), items.end()};
  }

  std::string_view text() { return bytes_of(list<char>()); }

 private:
  const char* next(std::size_t bytes) {
    if (round_up(bytes, kMessageAlignment) > rest_.size()) fail_out_of_step();
    const char* const start = rest_.data();
    rest_.remove_prefix(round_up(bytes, kMessageAlignment));
    return start;
  }

  std::string_view rest_;
};

}  // namespace firth
