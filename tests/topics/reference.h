// LDA's joint likelihood, written plainly.
#pragma once

#include <cmath>
#include <map>
#include <numeric>
#include <vector>

#include "base/matrix.h"
#include "corpus/topic_guides.h"
#include "kernels/gibbs.h"
#include "topics/priors.h"

namespace firth {

// A document's alpha.
inline std::vector<double> alpha_of(std::size_t document, const Priors& priors) {
  const DocumentPriors& own = priors.of_documents;
  std::vector<double> alpha = priors.alpha;
  for (std::size_t k = 0; own.covariates > 0 && k < alpha.size(); ++k) {
    alpha[k] = std::exp(own.coefficients[k]);
    for (std::size_t i = 0; i < own.covariates; ++i) {
      const std::size_t term = own.profile_of[document] * own.covariates + i;
      const float coefficient = own.coefficients[own.rows[term] * padded<float>(alpha.size()) + k];
      alpha[k] *= std::exp(own.values[term] * coefficient);
    }
  }
  return alpha;
}

// log p(words, topics) by the chain rule, which shares no formula with the trainer.
inline double log_joint(const std::vector<std::vector<Id>>& texts, const std::vector<Topic>& state,
                        const Priors& priors, double vocabulary, std::span<const Seed> seeds = {}) {
  std::map<std::pair<Id, Topic>, double> in_word;
  std::map<Topic, double> totals;
  for (const Seed& seed : seeds) {
    in_word[{seed.word, seed.topic}] += seed.weight;
    totals[seed.topic] += seed.weight;
  }
  double result = 0;
  auto topic = state.begin();
  for (std::size_t document = 0; document < texts.size(); ++document) {
    std::vector<double> weights = alpha_of(document, priors);
    double sum = std::reduce(weights.begin(), weights.end());
    for (const Id word : texts[document]) {
      const Topic k = *topic++;
      result += std::log(weights[k]++ / sum++);
      result +=
          std::log((in_word[{word, k}]++ + priors.beta) / (totals[k]++ + vocabulary * priors.beta));
    }
  }
  return result;
}

}  // namespace firth
