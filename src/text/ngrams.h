// A word's character n-grams, hashed into buckets (Bojanowski et al., 2017). The hashes are those
// of fastText and of floret, to the bit, so that models can pass between them and Firth.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace firth {

inline constexpr std::int64_t kLongestNgram = 32;
inline constexpr std::int64_t kMostBuckets = 1'000'000'000;

// floret gives each n-gram this many buckets, so that few n-grams share all of theirs.
inline constexpr std::size_t kFloretHashes = 2;
inline constexpr std::uint32_t kFloretSeed = 2166136261;

// FNV-1a, except that fastText extends the sign of each byte. It can go on from an earlier hash.
constexpr std::uint32_t fasttext_hash(std::string_view bytes, std::uint32_t hash = 2166136261) {
  for (const char byte : bytes)
    hash = (hash ^ static_cast<std::uint32_t>(int{static_cast<std::int8_t>(byte)})) * 16777619;
  return hash;
}

inline constexpr std::string_view kEndOfLine = "</s>";  // fastText's word for it.

struct NgramHasher {
  std::size_t min_n;  // In code points.
  std::size_t max_n;
  std::uint32_t buckets;
  bool floret;  // The whole word is hashed too, in place of having a row of its own.

  // Appends the buckets of the n-grams of "<word>". An n-gram that recurs is listed each time.
  void add_buckets(std::string_view word, std::vector<std::uint32_t>& found) const;
};

}  // namespace firth
