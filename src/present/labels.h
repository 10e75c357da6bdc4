// A classifier's labels in bulk, for front ends that hand them on as arrays.
#pragma once

#include "firth/classifier.h"

namespace firth {

bool has_labels(const Model& model);

// A row of `width` cells for each text. Cells that are left over have the number of labels as their
// label, and a probability of 0.
struct LabelMatrix {
  std::size_t width = 0;
  std::vector<std::uint32_t> labels;
  std::vector<float> probabilities;
};
LabelMatrix predict_texts(const Classifier& model, std::span<const std::string_view> texts,
                          const PredictOptions& options, const Monitor& monitor);
LabelMatrix predict_inputs(const Classifier& model, const std::vector<Path>& inputs,
                           PredictOptions options, const Monitor& monitor);

}  // namespace firth
