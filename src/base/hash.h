// XXH3, for key indexes, checksums and fingerprints. Its values are part of the model format.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

struct XXH3_state_s;

namespace firth {

template <class T>
std::string_view bytes_of(std::span<T> items) {
  return {reinterpret_cast<const char*>(items.data()), items.size_bytes()};
}

std::uint64_t hash(std::string_view bytes);

// The same hash, of bytes that arrive in pieces.
class Digest {
 public:
  Digest();
  void add(std::string_view bytes);
  std::uint64_t value() const;

 private:
  std::shared_ptr<XXH3_state_s> state_;
};

}  // namespace firth
