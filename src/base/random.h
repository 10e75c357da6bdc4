// Random streams that are the same on every platform, unlike the standard distributions.
#pragma once

#include <cstdint>
#include <utility>

#include "base/portable.h"

namespace firth {

// Keeps the streams of different jobs apart when they share a seed and coordinates.
enum class Stream : std::uint8_t {
  kInitialRow,
  kBlockOrder,
  kBlock,
  kTest,
  kInitialTopics,
  kSample,
  kNodeOrder,
  kHoldOut,
  kFolds
};

// SplitMix64 (Steele, Lea and Flood, 2014), started from a hash of its coordinates. Work that
// draws from a stream named by its epoch and block does not depend on which thread runs it.
class Random {
 public:
  FIRTH_PORTABLE Random(std::uint64_t seed, Stream stream, std::uint64_t major = 0,
                        std::uint64_t minor = 0)
      : state_(seed) {
    state_ = next() ^ static_cast<std::uint64_t>(stream);
    state_ = next() ^ major;
    state_ = next() ^ minor;
    state_ = next();
  }

  FIRTH_PORTABLE std::uint64_t next() {
    std::uint64_t z = state_ += kStep;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
    return z ^ (z >> 31);
  }

  FIRTH_PORTABLE void skip(std::uint64_t draws) { state_ += draws * kStep; }

  // Uniform in [0, bound), with a bias below bound / 2^64.
  FIRTH_PORTABLE std::uint64_t below(std::uint64_t bound) {
    return static_cast<std::uint64_t>((static_cast<__uint128_t>(next()) * bound) >> 64);
  }

  // Uniform in [0, 1).
  FIRTH_PORTABLE float uniform() {
    return static_cast<float>(static_cast<std::int32_t>(next() >> 40)) * 0x1p-24F;
  }
  FIRTH_PORTABLE double fine_uniform() { return static_cast<double>(next() >> 11) * 0x1p-53; }

  template <class Items>
  void shuffle(Items&& items) {
    for (std::size_t n = items.size(); n > 1; --n) std::swap(items[n - 1], items[below(n)]);
  }

 private:
  static constexpr std::uint64_t kStep = 0x9E3779B97F4A7C15;

  std::uint64_t state_;
};

}  // namespace firth
