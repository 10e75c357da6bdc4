#include "text/ngrams.h"

#include <array>
#include <bit>
#include <cstring>
#include <string>

namespace firth {
namespace {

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
  if (word == kEndOfLine && !floret) return;
  const std::string marked = "<" + std::string(word) + ">";
  const std::string_view all = marked;
  const auto add_floret = [&](std::string_view ngram) {
    const std::uint64_t hashes = floret_hash(ngram);
    for (std::size_t i = 0; i < kFloretHashes; ++i)
      found.push_back(static_cast<std::uint32_t>(hashes >> 32 * i) % buckets);
  };
  if (floret) add_floret(all);
  for (std::size_t first = 0; first < all.size(); ++first) {
    if (continues_code_point(all[first])) continue;
    std::uint32_t hash = fasttext_hash("");
    for (std::size_t n = 1, last = first; n <= max_n && last < all.size(); ++n) {
      do hash = fasttext_hash({&all[last++], 1}, hash);
      while (last < all.size() && continues_code_point(all[last]));
      if (n < min_n) continue;
      if (floret) {
        add_floret(all.substr(first, last - first));
      } else if (n > 1 || (first > 0 && last < all.size())) {  // Not a lone < or >.
        found.push_back(hash % buckets);
      }
    }
  }
}

}  // namespace firth
