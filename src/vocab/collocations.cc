#include "vocab/collocations.h"

#include <atomic>
#include <bit>
#include <cmath>
#include <map>
#include <numeric>
#include <unordered_map>

#include "base/workers.h"
#include "text/word_breaker.h"
#include "vocab/stop_words.h"

namespace firth {
namespace {

constexpr std::uint64_t kLeastPairCount = 5;
constexpr std::size_t kMostSketchCells = std::size_t{1} << 27;

// In an English text, the words of the built-in stop list. In any other, the words that are both
// very short and very frequent, which is what articles, prepositions and particles are in most
// languages.
std::vector<bool> find_function_words(const Vocabulary& words, double tokens) {
  const KeyTable english = load_stop_words({.stop_words = "english"}, {});
  std::vector<bool> listed(words.size());
  std::vector<bool> short_and_frequent(words.size());
  double english_tokens = 0;
  double short_tokens = 0;
  for (Id id = 0; id < words.size(); ++id) {
    const std::string_view word = words.keys[id];
    const auto count = static_cast<double>(words.counts[id]);
    listed[id] = count >= kLeastPairCount && english.find(fold(word));
    if (listed[id]) english_tokens += count;
    // A character of three bytes, as in Chinese, says as much as two letters.
    const auto letters = character_count(word) +
                         std::ranges::count_if(word, [](char c) { return (c & 0xE0) == 0xE0; });
    short_and_frequent[id] = letters <= 3 && count >= std::max(0.002 * tokens, 200.0);
    if (short_and_frequent[id]) short_tokens += count;
  }
  // If those are few as well, the text has already lost its function words.
  return english_tokens >= 0.2 * tokens || short_tokens < 0.12 * tokens ? listed
                                                                        : short_and_frequent;
}

// NPMI is t or more where p(ab)^(1 + t) >= p(a) p(b). So the count that a pair needs is the product
// of a weight for each of its words.
class Threshold {
 public:
  Threshold(const Vocabulary& words, double npmi, const WordFilter& filter,
            const CleaningRules& cleaning)
      : least_(static_cast<double>(std::max(kLeastPairCount, filter.min_count()))) {
    const double tokens = std::accumulate(words.counts.begin(), words.counts.end(), 0.0);
    const std::vector<bool> function_words = find_function_words(words, tokens);
    for (Id id = 0; id < words.size(); ++id) {
      const auto count = static_cast<double>(words.counts[id]);
      const bool may_join = !function_words[id] && count >= least_ &&
                            filter.may_join(words.keys[id]) &&
                            cleaning.reason(words.keys[id]) == nullptr;
      words_.push_back(
          {may_join ? count : 0, std::sqrt(tokens) * std::pow(count / tokens, 1 / (1 + npmi))});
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

// Calls `visit(thread, pair)` for each pair of neighbours that could pass the threshold.
template <class Visit>
void for_each_pair(const EncodedText& text, const Threshold& threshold, std::size_t threads,
                   const Visit& visit) {
  constexpr std::uint64_t kPiece = 1 << 16;
  std::atomic<std::uint64_t> next = 0;
  run_workers(threads, [&](std::size_t thread, const std::stop_token& stop) {
    std::vector<Id> ids;
    for (std::uint64_t first = 0;
         (first = next.fetch_add(kPiece)) < text.size() && !stop.stop_requested();) {
      text.read(first, std::min(text.size(), first + kPiece + 1), ids);
      for (std::size_t at = 1; at < ids.size(); ++at) {
        const Id a = ids[at - 1];
        const Id b = ids[at];
        if (a != kEndOfRecord && b != kEndOfRecord && a != b && threshold.is_within_reach(a, b))
          visit(thread, pair_of(a, b));
      }
    }
  });
}

// Most pairs are rare, and would fill the memory. A first pass counts pairs by their hash alone,
// which never counts too few, so that the second need count exactly only those that may pass.
KeyTable find_collocations(const EncodedText& text, const Vocabulary& words,
                           const Threshold& threshold, const WordFilter& filter,
                           const Phrases& earlier, std::size_t threads) {
  std::vector<std::atomic<std::uint8_t>> sketch(
      std::min(kMostSketchCells, std::bit_ceil(text.size() / 2 + 2)));
  const auto cell_of = [&, shift = 64 - std::countr_zero(sketch.size())](WordPair pair) -> auto& {
    return sketch[(pair ^ pair >> 29) * 0x9E3779B97F4A7C15 >> shift];
  };
  const auto needed = [&](WordPair pair) {
    return threshold.needed(pair >> 32, static_cast<Id>(pair));
  };
  for_each_pair(text, threshold, threads, [&](std::size_t, WordPair pair) {
    auto& cell = cell_of(pair);
    std::uint8_t count = cell;
    while (count < 255 && !cell.compare_exchange_weak(count, count + 1)) continue;
  });

  std::vector<std::unordered_map<WordPair, std::uint64_t>> of_thread(threads);
  for_each_pair(text, threshold, threads, [&](std::size_t thread, WordPair pair) {
    if (cell_of(pair) >= std::min(255.0, needed(pair))) ++of_thread[thread][pair];
  });
  std::map<WordPair, std::uint64_t> counts;
  for (const auto& own : of_thread) {
    for (const auto& [pair, count] : own) counts[pair] += count;
  }

  KeyTable pairs;
  for (const auto& [pair, count] : counts) {
    const std::string_view a = words.keys[pair >> 32];
    const std::string_view b = words.keys[static_cast<Id>(pair)];
    const std::string key = fmt::format("{} {}", a, b);
    // A pair that an earlier pass found is still there only where it was left apart on purpose.
    const bool is_new = std::ranges::none_of(
        earlier, [&](const KeyTable& pass) { return pass.find(key).has_value(); });
    if (static_cast<double>(count) >= needed(pair) && is_new &&
        filter.is_listed(fmt::format("{}_{}", a, b)))
      pairs.add(key);
  }
  return pairs;
}

}  // namespace

Phrases join_phrases(Scan& scan, EncodedText& text, const TextOptions& options,
                     const WordFilter& filter, const CleaningRules& cleaning, std::size_t threads) {
  constexpr std::size_t kPhrasePasses = 2;
  Phrases phrases = filter.inherited_phrases;
  const std::size_t passes = phrases.empty() ? kPhrasePasses : phrases.size();
  const auto keep_parts =
      filter.keeps_phrase_parts ? std::optional(filter.min_count()) : std::nullopt;
  for (std::size_t pass = 0; pass < passes; ++pass) {
    if (pass == phrases.size()) {
      const Threshold threshold(scan.words, options.phrase_threshold.value_or(0.5), filter,
                                cleaning);
      phrases.push_back(
          find_collocations(text, scan.words, threshold, filter, phrases,
                            std::min<std::size_t>(threads, divide_up(text.size() + 1, 1 << 16))));
    }
    scan.account.phrases += phrases[pass].size();
    scan.account.joined += join_pairs(phrases[pass], text, scan.words, keep_parts);
  }
  return phrases;
}

}  // namespace firth
