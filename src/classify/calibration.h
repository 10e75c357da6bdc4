// Fits a classifier's probabilities to texts that it has not been trained on: a scale for the
// scores (temperature scaling: Guo et al., 2017), and for one-vs-all also a shift (Platt, 1999).
// Neither changes the order of a text's labels, but in a tree.
#pragma once

#include "classify/settings.h"
#include "cluster/communicator.h"
#include "kernels/output_layer.h"

namespace firth {

class Calibrator {
 public:
  explicit Calibrator(const ClassifierSettings& settings) : shifts_(settings.one_vs_all) {}

  void add(const OutputStep& scored);
  void append(const Calibrator& more);
  // To the texts of all the ranks, which call it together.
  Calibration fit(const Communicator& comm) const;

 private:
  // One of the answers among which a softmax chooses. A logistic loss has two, and its "no" has a
  // score of 0 and no shift.
  struct Answer {
    float score;
    float shifted;
    float truth;
  };
  struct Derivatives;
  Derivatives derivatives_at(double scale, double shift) const;

  bool shifts_;
  std::vector<Answer> answers_;
  std::vector<std::size_t> ends_;  // Of each choice's answers.
  std::vector<std::uint32_t> order_;
};

}  // namespace firth
