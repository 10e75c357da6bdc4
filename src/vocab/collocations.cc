#include "vocab/collocations.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

namespace firth {
namespace {

constexpr std::uint64_t kLeastPairCount = 5;
constexpr std::size_t kMostSketchCells = std::size_t{1} << 27;

// NPMI is one half or more where p(ab)^3 >= (p(a) p(b))^2. So a pair needs a count that is the
// product of a weight for each of its words.
class Threshold {
 public:
  Threshold(const Vocabulary& words, const WordFilter& filter)
      : least_(static_cast<double>(std::max(kLeastPairCount, filter.min_count()))) {
    const double tokens = std::accumulate(words.counts.begin(), words.counts.end(), 0.0);
    for (Id id = 0; id < words.size(); ++id) {
      const auto count = static_cast<double>(words.counts[id]);
      words_.push_back({filter.may_join(words.keys[id]) ? count : 0,
                        std::cbrt(count * count / std::sqrt(tokens))});
    }
  }

  double needed(Id a, Id b) const { return std::max(least_, words_[a].weight * words_[b].weight); }
  bool is_within_reach(Id a, Id b) const {
    return std::min(words_[a].count, words_[b].count) >= needed(a, b);
  }

 private:
  struct Word {
    double count;
    double weight;
  };
  double least_;
  std::vector<Word> words_;
};

template <class Visit>
void for_each_pair(const EncodedText& text, const Threshold& threshold, Visit visit) {
  Id last = kEndOfRecord;
  text.for_each_piece([&](std::span<Id> ids) {
    for (const Id b : ids) {
      const Id a = std::exchange(last, b);
      if (a != kEndOfRecord && b != kEndOfRecord && a != b && threshold.is_within_reach(a, b))
        visit(a, b);
    }
  });
}

}  // namespace

// Most pairs are rare, and would fill the memory. A first pass counts pairs by their hash alone,
// which never counts too few, so that the second need count exactly only those that may pass.
KeyTable find_collocations(const EncodedText& text, const Vocabulary& words,
                           const WordFilter& filter) {
  const Threshold threshold(words, filter);
  std::vector<std::uint8_t> sketch(std::min(kMostSketchCells, std::bit_ceil(text.size() / 2 + 2)));
  const auto cell_of = [&, shift = 64 - std::countr_zero(sketch.size())](Id a,
                                                                         Id b) -> std::uint8_t& {
    return sketch[(a * 0x9E3779B97F4A7C15 + b * 0xBF58476D1CE4E5B9) >> shift];
  };
  for_each_pair(text, threshold, [&](Id a, Id b) { cell_of(a, b) += cell_of(a, b) < 255 ? 1 : 0; });

  Vocabulary candidates;
  std::vector<std::array<Id, 2>> members;
  for_each_pair(text, threshold, [&](Id a, Id b) {
    if (cell_of(a, b) < std::min(255.0, threshold.needed(a, b))) return;
    const std::array pair = {a, b};
    if (candidates.add(bytes_of(std::span<const Id>(pair)), 1) == members.size())
      members.push_back(pair);
  });

  KeyTable pairs;
  for (Id id = 0; id < members.size(); ++id) {
    const auto [a, b] = members[id];
    if (static_cast<double>(candidates.counts[id]) < threshold.needed(a, b)) continue;
    if (filter.is_listed(fmt::format("{}_{}", words.keys[a], words.keys[b])))
      pairs.add(fmt::format("{} {}", words.keys[a], words.keys[b]));
  }
  return pairs;
}

Phrases join_phrases(Scan& scan, EncodedText& text, const TextOptions& /*options*/,
                     const WordFilter& filter, std::size_t /*threads*/) {
  constexpr std::size_t kPhraseRounds = 2;
  Phrases phrases = filter.inherited_phrases;
  const std::size_t rounds = phrases.empty() ? kPhraseRounds : phrases.size();
  for (std::size_t round = 0; round < rounds; ++round) {
    if (round == phrases.size()) phrases.push_back(find_collocations(text, scan.words, filter));
    scan.account.phrases += phrases[round].size();
    scan.account.joined += join_pairs(phrases[round], text, scan.words);
  }
  return phrases;
}

}  // namespace firth
