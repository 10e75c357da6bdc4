// A classifier's loss: softmax over all the labels, a logistic loss for each (one-vs-all), or one
// for each node on the way to a label in the tree. Texts are trained one by one, by SGD.
#pragma once

#include "classify/label_tree.h"
#include "classify/settings.h"
#include "embed/hyperparameters.h"
#include "embed/objective.h"
#include "kernels/output_layer.h"

namespace firth {

class LabelObjective final : public Objective {
 public:
  // `counts` are the labels', among so many `texts`.
  LabelObjective(const ClassifierSettings& settings, LabelTree tree,
                 std::span<const std::uint64_t> counts, std::uint64_t texts,
                 const Hyperparameters& hyper);

  // Each output's score starts from the log-odds of its prior, so that rows need not learn those.
  std::span<const float> offsets() const { return offsets_; }

  // Under --init the new texts have other priors than all the texts together. Training from their
  // own keeps the rows from learning that difference, and so from forgetting the labels that the
  // new texts lack (logit adjustment: Menon et al., 2021).
  void train_with_priors(std::span<const std::uint64_t> counts, std::uint64_t texts);

  void choose_outputs(ExampleBatch& batch, Random& random) const override;
  double train(const ExampleBatch& batch, std::span<const LeasedRows> tables,
               Workspace& workspace) const override;
  double guessing_loss() const override;

  // Scores each text, and moves no row.
  void score(const ExampleBatch& batch, std::span<const LeasedRows> tables,
             const std::function<void(const OutputStep&)>& visit) const;

 private:
  std::vector<float> prior_offsets(std::span<const std::uint64_t> counts,
                                   std::uint64_t texts) const;
  // Calls `visit(step, bag, text)` once the step has its scores.
  template <class Visit>
  void for_each_scored(const ExampleBatch& batch, std::span<const LeasedRows> tables,
                       Matrix<float>& scratch, const Visit& visit) const;

  ClassifierSettings settings_;
  Hyperparameters hyper_;
  LabelTree tree_;
  std::vector<float> offsets_;
  std::vector<float> training_offsets_;
};

}  // namespace firth
