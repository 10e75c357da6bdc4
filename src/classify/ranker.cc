#include "classify/ranker.h"

#include <algorithm>
#include <cmath>

#include "options/option_lists.h"

namespace firth {
namespace {

constexpr float kInfiniteScore = std::numeric_limits<float>::infinity();

float logistic_probability(float score) { return 1 / (1 + std::exp(-score)); }

// fastText looks the sigmoid up in a table of 513 values between -8 and 8.
float as_in_sigmoid_table(float score) {
  if (std::abs(score) > 8) return score * kInfiniteScore;
  return std::floor((score + 8) * 32) / 32 - 8;
}

}  // namespace

LabelChoice LabelChoice::of(PredictOptions options) {
  check(options_of(options));
  const std::size_t top = options.top.value_or(options.threshold ? kMaxKeys : 1);
  return {top, static_cast<float>(options.threshold.value_or(0))};
}

void LabelRanker::score(const float* pooled) {
  const ClassifierSettings& settings = tables_.space.settings;
  pooled_ = pooled;
  if (settings.tree) return;
  scores_ = tables_.offsets;
  tables_.add_scores(pooled, scores_);
  const auto [scale, shift] = settings.calibration;
  for (float& score : scores_) score = scale * score + shift;
  if (settings.one_vs_all && settings.imported)
    std::ranges::transform(scores_, scores_.begin(), as_in_sigmoid_table);
  highest_ = std::ranges::max(scores_);
  if (!settings.one_vs_all) normaliser_ = std::log(sum_of_odds(scores_, highest_));
}

void LabelRanker::rank(LabelChoice choice, std::vector<Prediction>& labels) {
  tables_.space.settings.tree ? rank_tree(choice, labels) : rank_flat(choice, labels);
}

void LabelRanker::rank_flat(LabelChoice choice, std::vector<Prediction>& labels) {
  const ClassifierSettings& settings = tables_.space.settings;
  // A little below the score that reaches the threshold, so that rounding loses no label.
  const float least = 0.999F * choice.threshold;
  const float cut = choice.top == 1       ? highest_
                    : settings.one_vs_all ? std::log(least / (1 - least))
                                          : highest_ + normaliser_ + std::log(least);
  candidates_.clear();
  for (Id label = 0; label < scores_.size(); ++label) {
    if (scores_[label] >= cut) candidates_.push_back(label);
  }
  // Of equal labels fastText gives the last, and Firth the commonest.
  const auto best = std::span(candidates_).first(std::min(choice.top, candidates_.size()));
  std::ranges::partial_sort(candidates_, candidates_.begin() + std::ssize(best), [&](Id a, Id b) {
    return scores_[a] != scores_[b] ? scores_[a] > scores_[b] : settings.imported ? a > b : a < b;
  });
  for (const Id label : best) {
    const float probability = settings.one_vs_all
                                  ? logistic_probability(scores_[label])
                                  : std::exp(scores_[label] - highest_ - normaliser_);
    if (probability >= choice.threshold) labels.push_back({label, probability});
  }
}

// Best-first search. A node's probability bounds those of all the labels below it, so labels are
// reached in falling order.
void LabelRanker::rank_tree(LabelChoice choice, std::vector<Prediction>& labels) {
  const LabelTree& tree = tables_.tree;
  frontier_ = {{1, tree.root()}};
  for (std::size_t found = 0; found < choice.top && !frontier_.empty();) {
    std::ranges::pop_heap(frontier_);
    const auto [probability, node] = frontier_.back();
    frontier_.pop_back();
    if (node < tree.labels()) {
      labels.push_back({node, probability});
      ++found;
      continue;
    }
    const Id output = node - tree.labels();
    const float second =
        logistic_probability(tables_.space.settings.calibration.scale *
                             (tables_.offsets[output] + tables_.score(pooled_, output)));
    for (const int side : {0, 1}) {
      if (const float share = probability * (side == 1 ? second : 1 - second);
          share >= choice.threshold) {
        frontier_.emplace_back(share, tree.children()[output][side]);
        std::ranges::push_heap(frontier_);
      }
    }
  }
}

}  // namespace firth
