// The recommender's loss: a softmax over each target and negatives that its minibatch shares.
//
// Negatives are drawn by popularity, and the scores are not corrected for that. So the vectors
// learn only how much likelier an item is than usual, and recommending adds its popularity back.
#pragma once

#include <cmath>

#include "embed/examples/basket_examples.h"
#include "embed/hyperparameters.h"
#include "embed/objective.h"
#include "formats/attributes.h"

namespace firth {

// The weight in an item's vector of each of its attributes, beside 1 for its own row.
inline float attribute_weight(std::size_t attributes) {
  return 2 / std::sqrt(static_cast<float>(attributes));
}

// Adds to an item's vector what its attributes give. `rows` are those of all attributes.
inline void add_attribute_rows(std::span<const Id> attributes, std::span<const float> rows,
                               std::span<float> vector) {
  const float weight = attribute_weight(attributes.size());
  for (const Id attribute : attributes) {
    const auto row = rows.subspan(attribute * vector.size(), vector.size());
    for (std::size_t i = 0; i < vector.size(); ++i) vector[i] += weight * row[i];
  }
}

// The input table has the items' rows and then the attributes'. The output table has the ages'.
class HistoryObjective final : public Objective {
 public:
  // `lists` has a list for each item, or for none, and must outlive this.
  HistoryObjective(const BasketExamples& examples, const AttributeLists& lists,
                   std::size_t attributes, const Hyperparameters& hyper, const Group& group);

  // The logarithm of how often an item with this total is drawn, plus a constant.
  static double log_popularity(double total, const Hyperparameters& hyper) {
    return hyper.negative_power * std::log1p(total);
  }

  void choose_outputs(ExampleBatch& batch, Random& random) const override;
  double train(const ExampleBatch& batch, std::span<const LeasedRows> tables,
               Workspace& workspace) const override;
  double guessing_loss() const override { return std::log1p(hyper_.negative); }

 private:
  Hyperparameters hyper_;
  const AttributeLists& lists_;
  std::size_t items_;
  Distribution noise_;
  std::vector<float> gains_;  // For each row of the input table.
  std::vector<float> age_gains_;
};

}  // namespace firth
