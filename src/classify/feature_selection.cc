#include "classify/feature_selection.h"

#include <atomic>
#include <cmath>

#include "base/ordered_loop.h"
#include "base/workers.h"

namespace firth {
namespace {

// A word's n-grams mostly repeat what the word says, and there are many of them.
constexpr float kWordNgramWeight = 0.5F;
constexpr float kCharacterNgramWeight = 0.3F;

// Its one row is the number of texts that have each feature. Threads touch its pages first.
Matrix<std::uint32_t> document_frequencies(const Corpus& corpus, const FeatureSpace& space,
                                           const Resources& resources) {
  const LabelledBlocks blocks(corpus);
  const TokenFeatures features(space, corpus.vocabulary.keys, resources.threads);
  Matrix<std::uint32_t> table(1, space.rows());
  const std::span<std::uint32_t> frequencies = table[0];
  for_each_index(blocks.own().size(), resources.threads, [&](std::size_t i) {
    std::vector<Id> ids;
    blocks.load(blocks.own().first + i, ids);
    BagMaker maker(space);
    Bags bags;
    for_each_labelled_text(corpus, ids, [&](std::span<const Id>, std::span<const Id> words) {
      maker.count(words, features, bags);
    });
    const std::span<const Id> rows = bags.rows;
    for (std::size_t at = 0; at < rows.size(); ++at) {
      __builtin_prefetch(&frequencies[rows[std::min(at + 4 * kRowsAhead, rows.size() - 1)]], 1);
      std::atomic_ref(frequencies[rows[at]]).fetch_add(1, std::memory_order_relaxed);
    }
  });

  constexpr std::size_t kAtOnce = 1 << 20;
  const Communicator comm(resources.group);
  for (std::size_t first = 0; comm.size() > 1 && first < frequencies.size(); first += kAtOnce) {
    const auto piece = frequencies.subspan(first, std::min(kAtOnce, frequencies.size() - first));
    std::vector<std::uint64_t> sums(piece.begin(), piece.end());
    comm.all_reduce(sums);
    std::ranges::copy(sums, piece.begin());
  }
  return table;
}

// 1 for each bucket that an n-gram of characters falls into.
Matrix<std::uint8_t> buckets_of_characters(const KeyTable& words, const NgramHasher& hasher,
                                           std::size_t threads) {
  Matrix<std::uint8_t> used(1, hasher.buckets);
  const std::size_t parts = hasher.max_n == 0 ? 0 : divide_up(words.size(), 1024);
  for_each_index(parts, threads, [&](std::size_t part) {
    const Range own = even_part(words.size(), part, parts);
    std::vector<std::uint32_t> buckets;
    for (std::size_t word = own.first; word < own.last; ++word)
      hasher.add_buckets(words[word], buckets);
    for (const std::uint32_t bucket : buckets)
      std::atomic_ref(used[0][bucket]).store(1, std::memory_order_relaxed);
  });
  return used;
}

// The rows of `more` follow those that are there.
void append_features(const ChosenFeatures& more, std::size_t words, ChosenFeatures& chosen) {
  for (const BucketCell cell : more.index)
    chosen.index.emplace_back(cell).rows_before += chosen.weights.size() - words;
  chosen.weights.insert(chosen.weights.end(), more.weights.begin(), more.weights.end());
  chosen.old_rows.insert(chosen.old_rows.end(), more.old_rows.begin(), more.old_rows.end());
}

}  // namespace

ChosenFeatures choose_features(const Corpus& corpus, const ClassifierSettings& settings,
                               const ClassifierTables* old, const Resources& resources) {
  const KeyTable& words = corpus.vocabulary.keys;
  const Matrix<std::uint32_t> counted =
      document_frequencies(corpus, {settings, words.size()}, resources);
  const std::span<const std::uint32_t> frequencies = counted[0];
  const Matrix<std::uint8_t> of_characters =
      buckets_of_characters(words, settings.hasher, resources.threads);
  // A feature that is new to the old model was in none of its texts.
  const auto texts =
      static_cast<float>(corpus.records + (old == nullptr ? 0 : old->model.account().records));

  const auto add_row = [&](std::uint32_t frequency, float weight, std::optional<Id> old_row,
                           ChosenFeatures& chosen) {
    const float idf = 1 + std::log((1 + texts) / (1 + static_cast<float>(frequency)));
    chosen.weights.push_back(old_row ? old->space.weights[*old_row] : weight * idf);
    if (old != nullptr) chosen.old_rows.push_back(old_row.value_or(kNewRow));
  };
  ChosenFeatures chosen;
  for (Id word = 0; word < words.size(); ++word) {
    add_row(frequencies[word], 1, old == nullptr ? std::nullopt : old->model.find(words[word]),
            chosen);
  }
  constexpr std::uint32_t kAtOnce = 1024 * BucketCell::kBuckets;
  const std::uint32_t buckets = settings.hasher.buckets;
  for_each_in_order(
      divide_up(buckets, kAtOnce), resources.threads, [&](std::size_t part) -> InOrder {
        const auto first = static_cast<std::uint32_t>(part * kAtOnce);
        ChosenFeatures some;
        some.index =
            make_bucket_index(std::min(kAtOnce, buckets - first), [&](std::uint32_t offset) {
              const std::uint32_t bucket = first + offset;
              const std::uint32_t frequency = frequencies[words.size() + bucket];
              const auto old_row = old == nullptr ? std::nullopt : old->space.row_of_bucket(bucket);
              if (frequency < 2 && !old_row) return false;
              add_row(frequency,
                      of_characters[0][bucket] != 0 ? kCharacterNgramWeight : kWordNgramWeight,
                      old_row, some);
              return true;
            });
        return [&, some = std::move(some)] { append_features(some, words.size(), chosen); };
      });
  return chosen;
}

}  // namespace firth
