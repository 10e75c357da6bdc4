// Topic proportions of new documents, with the topics held fixed.
//
// It iterates the expected counts of zero-order collapsed variational Bayes (Asuncion et al., 2009)
// instead of sampling. There is no randomness, so a result depends only on the model and the words.
#pragma once

#include <span>
#include <vector>

#include "model/topic_tables.h"

namespace firth {

// They sum to one. With no words they are the prior's.
std::vector<double> infer_proportions(const TopicTables& tables, std::span<const Id> words);

// The probability of a word in a document that has the given proportions.
class WordProbability {
 public:
  WordProbability(const TopicTables& tables, std::span<const double> proportions);
  double operator()(Id word) const;

 private:
  const TopicTables& tables_;
  std::vector<double> coefficients_;
  double smoothing_ = 0;
};

}  // namespace firth
