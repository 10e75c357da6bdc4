#include "classify/strongest_words.h"

#include <algorithm>
#include <numeric>

#include "base/interruption.h"

namespace firth {
namespace {

// In a tree a word is as strong as the weakest turn that it gives on the way to the label.
float evidence_for(const ClassifierTables& tables, const float* pooled, Id label) {
  if (!tables.space.settings.tree) return tables.score(pooled, label);
  std::optional<float> weakest;
  tables.tree.walk(label, [&](Id output, bool second) {
    const float turn = tables.score(pooled, output) * (second ? 1.0F : -1.0F);
    weakest = std::min(weakest.value_or(turn), turn);
  });
  return weakest.value_or(0);
}

}  // namespace

std::vector<std::vector<StrongWord>> strongest_words(const ClassifierTables& tables,
                                                     std::size_t labels, std::size_t top) {
  constexpr std::size_t kCompetingWords = 20'000;
  const ClassifierSettings& settings = tables.space.settings;
  const PlainRows rows = tables.rows_to_score();
  KeyTable words;
  for (Id word = 0; word < std::min(kCompetingWords, tables.model.size()); ++word)
    words.add(tables.model.key(word));
  FeatureSpace space = tables.space;
  space.settings.word_ngrams = 1;
  const TokenFeatures features(space, words);
  BagMaker maker(space);
  Bags bag;
  std::vector<float> pooled(padded<float>(rows.width));
  std::vector<float> evidence(labels);
  std::vector<std::vector<StrongWord>> strongest(labels);
  for (Id word = 0; word < words.size(); ++word) {
    Interruption::point();
    if (words[word] == kEndOfLine) continue;
    bag.clear();
    maker.add_bag({&word, 1}, features, bag);
    std::ranges::fill(pooled, 0);
    add_rows(rows, bag.rows, bag.weights, pooled.data());
    for (Id label = 0; label < labels; ++label)
      evidence[label] = evidence_for(tables, pooled.data(), label);
    // Under softmax only the differences between the labels count.
    const float mean =
        settings.tree || settings.one_vs_all
            ? 0
            : std::reduce(evidence.begin(), evidence.end()) / static_cast<float>(labels);
    for (Id label = 0; label < labels; ++label) {
      std::vector<StrongWord>& list = strongest[label];
      const float strength = settings.calibration.scale * (evidence[label] - mean);
      if (strength > (list.size() == top ? list.back().strength : 0)) {
        list.insert(std::ranges::upper_bound(list, strength, std::greater(), &StrongWord::strength),
                    {word, strength});
        list.resize(std::min(list.size(), top));
      }
    }
  }
  return strongest;
}

}  // namespace firth
