#include "classify/feature_selection.h"

#include <cmath>
#include <mutex>

#include "base/workers.h"

namespace firth {
namespace {

// A word's n-grams mostly repeat what the word says, and there are many of them.
constexpr float kWordNgramWeight = 0.5F;
constexpr float kCharacterNgramWeight = 0.3F;

// The number of texts that have each row.
std::vector<std::uint32_t> document_frequencies(const Corpus& corpus, const FeatureSpace& space,
                                                const Resources& resources) {
  const LabelledBlocks blocks(corpus);
  const TokenFeatures features(space, corpus.vocabulary.keys);
  std::vector<std::uint32_t> frequencies(space.rows());
  std::mutex mutex;
  for_each_index(blocks.own().size(), resources.threads, [&](std::size_t i) {
    std::vector<Id> ids;
    blocks.load(blocks.own().first + i, ids);
    BagMaker maker(space);
    Bags bags;
    for_each_labelled_text(corpus, ids, [&](std::span<const Id>, std::span<const Id> words) {
      maker.count(words, features, bags);
    });
    const std::scoped_lock lock(mutex);
    for (const Id row : bags.rows) ++frequencies[row];
  });

  constexpr std::size_t kAtOnce = 1 << 20;
  const Communicator comm(resources.group);
  for (std::size_t first = 0; comm.size() > 1 && first < frequencies.size(); first += kAtOnce) {
    const auto piece =
        std::span(frequencies).subspan(first, std::min(kAtOnce, frequencies.size() - first));
    std::vector<std::uint64_t> sums(piece.begin(), piece.end());
    comm.all_reduce(sums);
    std::ranges::copy(sums, piece.begin());
  }
  return frequencies;
}

std::vector<bool> buckets_of_characters(const KeyTable& words, const NgramHasher& hasher) {
  std::vector<bool> used(hasher.buckets);
  std::vector<std::uint32_t> buckets;
  for (Id word = 0; hasher.max_n > 0 && word < words.size(); ++word) {
    buckets.clear();
    hasher.add_buckets(words[word], buckets);
    for (const std::uint32_t bucket : buckets) used[bucket] = true;
  }
  return used;
}

}  // namespace

ChosenFeatures choose_features(const Corpus& corpus, const ClassifierSettings& settings,
                               const ClassifierTables* old, const Resources& resources) {
  const KeyTable& words = corpus.vocabulary.keys;
  const std::vector<std::uint32_t> frequencies =
      document_frequencies(corpus, {settings, words.size()}, resources);
  const std::vector<bool> of_characters = buckets_of_characters(words, settings.hasher);
  // A feature that is new to the old model was in none of its texts.
  const auto texts =
      static_cast<float>(corpus.records + (old == nullptr ? 0 : old->model.account().records));

  ChosenFeatures chosen;
  const auto add_row = [&](std::uint32_t frequency, float weight, std::optional<Id> old_row) {
    const float idf = 1 + std::log((1 + texts) / (1 + static_cast<float>(frequency)));
    chosen.weights.push_back(old_row ? old->space.weights[*old_row] : weight * idf);
    if (old != nullptr) chosen.old_rows.push_back(old_row.value_or(kNewRow));
  };
  for (Id word = 0; word < words.size(); ++word)
    add_row(frequencies[word], 1, old == nullptr ? std::nullopt : old->model.find(words[word]));
  chosen.index = make_bucket_index(settings.hasher.buckets, [&](std::uint32_t bucket) {
    const std::uint32_t frequency = frequencies[words.size() + bucket];
    const auto old_row = old == nullptr ? std::nullopt : old->space.row_of_bucket(bucket);
    if (frequency < 2 && !old_row) return false;
    add_row(frequency, of_characters[bucket] ? kCharacterNgramWeight : kWordNgramWeight, old_row);
    return true;
  });
  return chosen;
}

}  // namespace firth
