// Chooses which of a classifier's buckets get rows, and gives each row its weight.
#pragma once

#include "classify/labelled_blocks.h"
#include "classify/tables.h"
#include "model/trainer.h"

namespace firth {

inline constexpr Id kNewRow = 0xFFFFFFFF;

struct ChosenFeatures {
  std::vector<BucketCell> index;
  std::vector<float> weights;
  std::vector<Id> old_rows;  // With a classifier to start from: each row's row in it, or `kNewRow`.
};

// A bucket gets a row if two texts have it. A row's weight is its inverse document frequency, and
// less for an n-gram. The rows of `old`, if not null, all stay, and keep their weights. All ranks
// call it together.
ChosenFeatures choose_features(const Corpus& corpus, const ClassifierSettings& settings,
                               const ClassifierTables* old, const Resources& resources);

}  // namespace firth
