#include "text/ngrams.h"

#include <array>
#include <bit>
#include <cstring>
#include <string>

namespace firth {
namespace {

// FNV-1a, except that fastText extends the sign of each byte.
std::uint32_t fasttext_hash(std::string_view bytes) {
  std::uint32_t hash = 2166136261;
  for (const char byte : bytes)
    hash = (hash ^ static_cast<std::uint32_t>(int{static_cast<std::int8_t>(byte)})) * 16777619;
  return hash;
}

// The low half of Appleby's MurmurHash3_x64_128, which is all that two hashes need.
std::uint64_t floret_hash(std::string_view bytes) {
  constexpr std::array<std::uint64_t, 2> kFactors = {0x87C37B91114253D5, 0x4CF5AD432745937F};
  constexpr std::array<int, 2> kBlockTurns = {31, 33};
  constexpr std::array<int, 2> kStateTurns = {27, 31};
  constexpr std::array<std::uint64_t, 2> kAddends = {0x52DCE729, 0x38495AB5};
  std::array<std::uint64_t, 2> state = {kFloretSeed, kFloretSeed};
  for (std::size_t at = 0; at < bytes.size(); at += 16) {
    std::array<std::uint64_t, 2> block{};
    const std::string_view piece = bytes.substr(at, 16);
    std::memcpy(block.data(), piece.data(), piece.size());
    for (const std::size_t i : {0, 1}) {
      state[i] ^= std::rotl(block[i] * kFactors[i], kBlockTurns[i]) * kFactors[1 - i];
      if (piece.size() == 16)
        state[i] = (std::rotl(state[i], kStateTurns[i]) + state[1 - i]) * 5 + kAddends[i];
    }
  }
  for (std::uint64_t& half : state) half ^= bytes.size();
  state[0] += state[1];
  state[1] += state[0];
  for (std::uint64_t& half : state) {
    half = (half ^ half >> 33) * 0xFF51AFD7ED558CCD;
    half = (half ^ half >> 33) * 0xC4CEB9FE1A85EC53;
    half ^= half >> 33;
  }
  return state[0] + state[1];
}

bool continues_code_point(char byte) { return (byte & 0xC0) == 0x80; }

}  // namespace

void NgramHasher::add_buckets(std::string_view word, std::vector<std::uint32_t>& found) const {
  if (word == "</s>" && !floret) return;  // fastText's end of a line.
  const std::string marked = "<" + std::string(word) + ">";
  const auto add = [&](std::string_view ngram) {
    if (!floret) {
      if (ngram.size() > 1 || (ngram.begin() != marked.data() && ngram.begin() != &marked.back()))
        found.push_back(fasttext_hash(ngram) % buckets);
      return;
    }
    const std::uint64_t hashes = floret_hash(ngram);
    for (std::size_t i = 0; i < kFloretHashes; ++i)
      found.push_back(static_cast<std::uint32_t>(hashes >> 32 * i) % buckets);
  };
  if (floret) add(marked);
  for (std::size_t first = 0; first < marked.size(); ++first) {
    if (continues_code_point(marked[first])) continue;
    for (std::size_t n = 1, last = first; n <= max_n && last < marked.size(); ++n) {
      do ++last;
      while (last < marked.size() && continues_code_point(marked[last]));
      if (n >= min_n) add(std::string_view(marked).substr(first, last - first));
    }
  }
}

}  // namespace firth
