// The linear maps that turn word2vec's two trained tables into better vectors, and into output rows
// that suit those vectors. docs/design/vectors.md gives the reasons and the measurements.
//
//   vector = (input + share * output - mean) * whitening
//   (vector + centre) . new output = input . output, as nearly as a linear map allows
#pragma once

#include <span>
#include <vector>

#include "base/sink.h"
#include "kernels/products.h"

namespace firth {

// Some words' rows, one after another and without padding.
struct WordSample {
  std::vector<float> inputs;
  std::vector<float> outputs;
  std::vector<double> weights;  // One for each word, of which there must be at least two.
};

class Postprocessor {
 public:
  Postprocessor(const WordSample& sample, float output_share, std::size_t threads);

  // Threads may call these at the same time, each for some rows.
  void stream_vectors(StridedMatrix inputs, StridedMatrix outputs, const Sink& sink) const;
  void stream_outputs(StridedMatrix outputs, const Sink& sink) const;
  std::span<const float> centre() const { return centre_; }

 private:
  void centred_sum(const float* input, const float* output, std::span<float> sum) const;

  std::size_t dim_;
  float output_share_;
  std::vector<float> centre_;  // The mean input row.
  std::vector<float> mean_;    // Of the sums.
  Matrix<float> whitening_;
  Matrix<float> output_map_;
};

}  // namespace firth
