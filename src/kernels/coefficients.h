// The sparse sampler's view of one document: each topic's coefficient, and sums of them that stay
// current in constant time per change. Drawing by coefficient takes about the root of the topics.
#pragma once

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>
#include <vector>

#include "kernels/gibbs.h"

namespace firth {

class Coefficients {
 public:
  Coefficients(std::span<std::int64_t> totals, const GibbsPriors& priors)
      : totals_(totals),
        beta_sum_(static_cast<float>(priors.beta_sum)),
        shift_(static_cast<int>(std::bit_width(totals.size())) / 2),
        topics_(totals.size()),
        values_(totals.size()),
        group_sums_((totals.size() >> shift_) + 1) {
    for (std::size_t k = 0; k < totals.size(); ++k) {
      topics_[k].alpha = static_cast<float>(priors.alpha[k]);
      move(static_cast<Topic>(k), 0);
    }
  }

  const float* values() const { return values_.data(); }
  double sum() const { return sum_; }

  // With many shards a document is opened for every few tokens, so these two must be quick.
  void open_document(const SparseRows& rows, std::size_t slot) {
    const auto [first, length] = rows.extents[slot];
    double gain = 0;
    for (std::size_t cell = first; cell < first + length; ++cell)
      gain += set_count(rows.columns[cell], rows.counts[cell]);
    sum_ += gain;
  }

  // Writes the counts back. `drawn` are the topics that were put in since the document was opened.
  void close_document(const SparseRows& rows, std::size_t slot, std::span<const Topic> drawn) {
    double gain = 0;
    rows.rewrite(slot, drawn, [&](Topic k) {
      const std::int32_t count = topics_[k].count;
      gain += set_count(k, 0);
      return count;
    });
    sum_ += gain;
  }

  // Between documents.
  void set_alpha(std::span<const float> alpha) {
    for (std::size_t k = 0; k < alpha.size(); ++k)
      values_[k] = (topics_[k].alpha = alpha[k]) * topics_[k].scale;
    for (std::size_t group = 0; group < group_sums_.size(); ++group) {
      const auto end_of = [&](std::size_t groups) {
        return values_.data() + std::min(groups << shift_, values_.size());
      };
      group_sums_[group] = std::accumulate(end_of(group), end_of(group + 1), 0.0);
    }
    sum_ = std::reduce(group_sums_.begin(), group_sums_.end());
  }

  // Puts a token of the document into a topic, or takes one out.
  void move(Topic k, std::int32_t change) {
    topics_[k].scale = 1 / (static_cast<float>(totals_[k] += change) + beta_sum_);
    sum_ += set_count(k, topics_[k].count + change);
  }

  // The topic at which the running sum of the coefficients passes `point`.
  Topic find(double point) const {
    std::size_t group = 0;
    while (group + 1 < group_sums_.size() && point >= group_sums_[group])
      point -= group_sums_[group++];
    std::size_t k = std::min(group << shift_, values_.size() - 1);
    while (k + 1 < values_.size() && point >= values_[k]) point -= values_[k++];
    return static_cast<Topic>(k);
  }

 private:
  struct State {
    std::int32_t count;  // n_dk
    float alpha;
    float scale;  // 1 / (n_k + V * beta)
  };

  // Returns the change that is due to `sum_`.
  double set_count(Topic k, std::int32_t count) {
    topics_[k].count = count;
    const float value = (static_cast<float>(count) + topics_[k].alpha) * topics_[k].scale;
    const double change = double{value} - values_[k];
    values_[k] = value;
    group_sums_[k >> shift_] += change;
    return change;
  }

  std::span<std::int64_t> totals_;
  float beta_sum_;
  int shift_;
  std::vector<State> topics_;
  std::vector<float> values_;
  std::vector<double> group_sums_;
  double sum_ = 0;
};

}  // namespace firth
