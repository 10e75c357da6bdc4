#include "topics/inference.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace firth {
namespace {

constexpr int kMostIterations = 200;
constexpr double kTolerance = 1e-4;  // The share of the tokens that may still move in an iteration.

struct DistinctWord {
  WordTopics row;
  double tokens;
  std::vector<double> shares;  // Of one of its tokens, for each topic of the row.
};

std::vector<DistinctWord> distinct_words(const TopicTables& tables, std::span<const Id> words) {
  std::vector<Id> sorted(words.begin(), words.end());
  std::ranges::sort(sorted);
  std::vector<DistinctWord> distinct;
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    if (i == 0 || sorted[i] != sorted[i - 1]) {
      const WordTopics row = tables.word(sorted[i]);
      distinct.push_back({row, 0, std::vector<double>(row.topics.size())});
    }
    ++distinct.back().tokens;
  }
  return distinct;
}

}  // namespace

// As in the sparse sampler, a word's own topics are handled one by one, and what beta gives to
// every topic is handled once for the whole document.
std::vector<double> infer_proportions(const TopicTables& tables, std::span<const Id> words) {
  const std::span<const double> scales = tables.scales();
  std::vector<DistinctWord> distinct = distinct_words(tables, words);
  std::vector<double> weights(tables.alpha().begin(),
                              tables.alpha().end());  // Plus expected counts.
  std::vector<double> from_beta(weights.size());
  std::vector<double> fresh(weights.size());

  for (int iteration = 0; iteration < kMostIterations; ++iteration) {
    const double smoothing =
        tables.beta() * std::inner_product(weights.begin(), weights.end(), scales.begin(), 0.0);
    double smoothed_tokens = 0;
    double moved = 0;
    for (DistinctWord& word : distinct) {
      double total = smoothing;
      for (std::size_t i = 0; i < word.shares.size(); ++i) {
        const std::size_t k = word.row.topics[i];
        total += fresh[i] = (weights[k] - word.shares[i]) * word.row.counts[i] * scales[k];
      }
      const double scale = 1 / total;
      for (std::size_t i = 0; i < word.shares.size(); ++i) {
        const double change = word.tokens * (fresh[i] * scale - word.shares[i]);
        word.shares[i] = fresh[i] * scale;
        weights[word.row.topics[i]] += change;
        moved += std::abs(change);
      }
      smoothed_tokens += word.tokens * smoothing * scale;
    }
    const double spread =
        smoothed_tokens / std::inner_product(weights.begin(), weights.end(), scales.begin(), 0.0);
    for (std::size_t k = 0; k < weights.size(); ++k) {
      const double share = spread * weights[k] * scales[k];
      weights[k] += share - std::exchange(from_beta[k], share);
    }
    if (moved <= kTolerance * static_cast<double>(words.size())) break;
  }
  const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) weight /= sum;
  return weights;
}

WordProbability::WordProbability(const TopicTables& tables, std::span<const double> proportions)
    : tables_(tables), coefficients_(proportions.size()) {
  for (std::size_t k = 0; k < proportions.size(); ++k) {
    coefficients_[k] = proportions[k] * tables.scales()[k];
    smoothing_ += tables.beta() * coefficients_[k];
  }
}

double WordProbability::operator()(Id word) const {
  const WordTopics row = tables_.word(word);
  double probability = smoothing_;
  for (std::size_t i = 0; i < row.topics.size(); ++i)
    probability += row.counts[i] * coefficients_[row.topics[i]];
  return probability;
}

}  // namespace firth
