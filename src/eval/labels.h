// Predicting keys' labels from their vectors, by a logistic regression for each label.
#pragma once

#include "firth/scores.h"
#include "search/key_lists.h"

namespace firth {

// How well that does on the labels that a file gives, by DeepWalk's protocol.
LabelScore score_labels(const ModelFile& model, const Labelled& labelled, std::size_t threads);

struct KeyPrediction {
  std::string_view key;
  std::string_view guess;  // A label, or the other node of a link.
  float probability;
  std::size_t rank = 0;  // Of a label, from 1.
};
using TakePrediction = std::function<void(const KeyPrediction&)>;

// Fits all the labels that the file gives, and hands on the `top` likeliest of each other trained
// key. If no key has several labels, a key's probabilities add up to 1.
void predict_labels(const ModelFile& model, const Path& path, std::size_t top, std::size_t threads,
                    const Monitor& monitor, const TakePrediction& take);

}  // namespace firth
