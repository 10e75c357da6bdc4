#include "classify/calibration.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace firth {

// The loss, and its gradient and Hessian by the scale and the shift.
struct Calibrator::Derivatives {
  double loss = 0;
  std::array<double, 2> gradient{};
  std::array<double, 3> hessian{};  // By the scale twice, by both, and by the shift twice.

  Derivatives& operator+=(const Derivatives& other) {
    loss += other.loss;
    std::ranges::transform(gradient, other.gradient, gradient.begin(), std::plus());
    std::ranges::transform(hessian, other.hessian, hessian.begin(), std::plus());
    return *this;
  }
};

// Only a text's best outputs count: a threshold meets no others, and they hold nearly all of a
// softmax.
void Calibrator::add(const OutputStep& scored) {
  const auto is_true = [&](std::uint32_t output) {
    return std::ranges::count(scored.targets, output) > 0;
  };
  order_.resize(scored.scores.size());
  std::iota(order_.begin(), order_.end(), 0);
  const std::size_t best = std::min<std::size_t>(order_.size(), shifts_ ? 3 : 64);
  std::ranges::nth_element(order_, order_.begin() + best - 1, std::greater(),
                           [&](std::uint32_t i) { return scored.scores[i]; });
  for (std::size_t i = 0; i < order_.size(); ++i) {
    if (i >= best && !(scored.softmax && is_true(order_[i]))) continue;
    const float truth = is_true(order_[i]) ? 1 : 0;
    if (scored.softmax) {
      answers_.push_back(
          {scored.scores[order_[i]], 0, truth / static_cast<float>(scored.targets.size())});
      continue;
    }
    answers_.push_back({scored.scores[order_[i]], shifts_ ? 1.0F : 0, truth});
    answers_.push_back({0, 0, 1 - truth});
    ends_.push_back(answers_.size());
  }
  if (scored.softmax) ends_.push_back(answers_.size());
}

void Calibrator::append(const Calibrator& more) {
  for (const std::size_t end : more.ends_) ends_.push_back(answers_.size() + end);
  answers_.insert(answers_.end(), more.answers_.begin(), more.answers_.end());
}

Calibrator::Derivatives Calibrator::derivatives_at(double scale, double shift) const {
  const auto calibrated = [&](const Answer& answer) {
    return scale * answer.score + shift * answer.shifted;
  };
  Derivatives total;
  for (std::size_t first = 0; const std::size_t end : ends_) {
    const auto answers = std::span(answers_).first(end).subspan(std::exchange(first, end));
    const double highest = calibrated(std::ranges::max(answers, {}, calibrated));
    double sum = 0;
    double scores = 0;
    double squares = 0;
    double shifted = 0;
    for (const Answer& answer : answers) {
      const double odds = std::exp(calibrated(answer) - highest);
      sum += odds;
      scores += odds * answer.score;
      squares += odds * answer.score * answer.score;
      shifted += odds * answer.shifted;
      total += {-answer.truth * calibrated(answer),
                {-answer.truth * answer.score, -answer.truth * answer.shifted}};
    }
    scores /= sum;
    shifted /= sum;
    total += {highest + std::log(sum),
              {scores, shifted},
              {squares / sum - scores * scores, scores * (shifted > 0 ? 1 - shifted : 0),
               shifted * (1 - shifted)}};
  }
  return total;
}

// Newton's method, with halved steps wherever the loss would rise. A standard normal prior around
// no calibration bounds the result if every text is labelled correctly.
Calibration Calibrator::fit(const Communicator& comm) const {
  const auto at = [&](double scale, double shift) {
    Derivatives all = comm.all_reduce_sum(derivatives_at(scale, shift));
    return all += {((scale - 1) * (scale - 1) + shift * shift) / 2, {scale - 1, shift}, {1, 0, 1}};
  };
  double scale = 1;
  double shift = 0;
  double length = 1;
  Derivatives here = at(scale, shift);
  for (int trial = 0; trial < 40; ++trial) {
    const auto [loss, gradient, hessian] = here;
    const double factor = length / (hessian[0] * hessian[2] - hessian[1] * hessian[1]);
    const double next_scale = std::clamp(
        scale - factor * (hessian[2] * gradient[0] - hessian[1] * gradient[1]), 1e-3, 100.0);
    const double next_shift = std::clamp(
        shift - factor * (hessian[0] * gradient[1] - hessian[1] * gradient[0]), -100.0, 100.0);
    if (std::abs(next_scale - scale) + std::abs(next_shift - shift) < 1e-3 * scale) break;
    if (const Derivatives there = at(next_scale, next_shift); there.loss < loss) {
      std::tie(scale, shift, length, here) = std::tuple(next_scale, next_shift, 1.0, there);
    } else {
      length /= 2;
    }
  }
  return {static_cast<float>(scale), static_cast<float>(shift)};
}

}  // namespace firth
