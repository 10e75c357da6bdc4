// LDA's joint likelihood, written plainly.
#pragma once

#include <cmath>
#include <map>
#include <vector>

#include "kernels/gibbs.h"
#include "topics/priors.h"

namespace firth {

// log p(words, topics) by the chain rule, which shares no formula with the trainer.
inline double log_joint(const std::vector<std::vector<Id>>& texts, const std::vector<Topic>& state,
                        const Priors& priors, double vocabulary) {
  double alpha_sum = 0;
  for (const double alpha : priors.alpha) alpha_sum += alpha;
  std::map<std::pair<Id, Topic>, double> in_word;
  std::map<Topic, double> totals;
  double result = 0;
  auto topic = state.begin();
  for (const auto& words : texts) {
    std::map<Topic, double> in_document;
    double length = 0;
    for (const Id word : words) {
      const Topic k = *topic++;
      result += std::log((in_document[k]++ + priors.alpha[k]) / (length++ + alpha_sum));
      result +=
          std::log((in_word[{word, k}]++ + priors.beta) / (totals[k]++ + vocabulary * priors.beta));
    }
  }
  return result;
}

}  // namespace firth
