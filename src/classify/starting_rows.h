// How a classifier's rows start under --init. The functions fill a row of zeros, as
// `TensorSpec::initial` does, and keep the old model open.
#pragma once

#include <cmath>

#include "classify/feature_selection.h"

namespace firth {

using StartRow = std::function<void(Id row, std::span<float> values)>;

// Numbers that are uniform in a range this wide give a row of about unit length.
inline float unit_spread(std::size_t dim) { return std::sqrt(12 / static_cast<float>(dim)); }

// Each old label's number among the labels, which include them all.
std::vector<Id> numbers_of_old_labels(const ClassifierTables& old, const Vocabulary& labels);

// A word's row starts as its vector, centred and of unit length.
StartRow start_from_vectors(const std::shared_ptr<const ModelFile>& vectors, const KeyTable& words);

// Labels are matched by name. The features' rows come first, and then the output rows.
std::array<StartRow, 2> start_from_classifier(const std::shared_ptr<const ModelFile>& model,
                                              std::vector<Id> old_rows, const Vocabulary& labels,
                                              const LabelTree& tree, const Monitor& monitor);

}  // namespace firth
