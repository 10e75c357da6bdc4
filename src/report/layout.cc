#include "report/layout.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/interruption.h"
#include "base/random.h"

namespace firth {
namespace {

constexpr int kSteps = 600;
constexpr int kExaggeratedSteps = 150;

using Coordinates = std::array<std::vector<float>, 2>;  // All the x, and all the y.

// Turns similarities into probabilities by a softmax. Its temperature is chosen, as in t-SNE, so
// that their perplexity is a third of their number.
void calibrate(std::vector<Match>& matches) {
  const double goal = std::log(std::max(1.5, static_cast<double>(matches.size()) / 3));
  std::vector<double> weights(matches.size());
  double sum = 0;
  for (double log_sharpness = 3, step = 4; step > 1e-3; step /= 2) {
    double entropy = sum = 0;
    for (std::size_t i = 0; i < matches.size(); ++i) {
      const double gap = std::exp(log_sharpness) * (matches[0].score - matches[i].score);
      sum += weights[i] = std::exp(-gap);
      entropy += weights[i] * gap;
    }
    log_sharpness += std::log(sum) + entropy / sum > goal ? step : -step;
  }
  for (std::size_t i = 0; i < matches.size(); ++i)
    matches[i].score = static_cast<float>(weights[i] / sum);
}

// The inner loop adds one point's repulsion to all the others, which the compiler can vectorise. It
// would not vectorise the reverse, a floating-point sum into one point.
Coordinates repulsion(const Coordinates& at) {
  const std::size_t size = at[0].size();
  Coordinates force = {std::vector<float>(size), std::vector<float>(size)};
  std::vector<float> sums(size, -1);  // Less the point's own.
  for (std::size_t i = 0; i < size; ++i) {
    const float x = at[0][i];
    const float y = at[1][i];
    for (std::size_t j = 0; j < size; ++j) {
      const float dx = at[0][j] - x;
      const float dy = at[1][j] - y;
      const float weight = 1 / (1 + dx * dx + dy * dy);
      sums[j] += weight;
      force[0][j] += weight * weight * dx;
      force[1][j] += weight * weight * dy;
    }
  }
  const float total = std::max(1e-9F, std::reduce(sums.begin(), sums.end()));
  for (auto& axis : force) {
    for (float& each : axis) each /= total;
  }
  return force;
}

void attract(const Coordinates& at, const std::vector<std::vector<Match>>& links, float strength,
             Coordinates& force) {
  for (std::size_t i = 0; i < links.size(); ++i) {
    for (const auto [j, probability] : links[i]) {
      const std::array gap = {at[0][j] - at[0][i], at[1][j] - at[1][i]};
      const float pull = strength * probability / (1 + gap[0] * gap[0] + gap[1] * gap[1]);
      for (const std::size_t axis : {0, 1}) {
        force[axis][i] += pull * gap[axis];
        force[axis][j] -= pull * gap[axis];
      }
    }
  }
}

}  // namespace

std::vector<std::array<double, 2>> lay_out(const std::vector<std::vector<Match>>& nearest) {
  const std::size_t size = nearest.size();
  std::vector<std::vector<Match>> links = nearest;
  for (auto& matches : links) calibrate(matches);
  Random random(1, Stream::kSample);
  Coordinates at = {std::vector<float>(size), std::vector<float>(size)};
  Coordinates speed = at;
  for (auto& axis : at) std::ranges::generate(axis, [&] { return random.uniform() / 100; });

  // The rate of Belkina et al. (2019), which is the largest that stays stable.
  for (int step = 0; step < kSteps; ++step) {
    Interruption::point();
    const float exaggeration = step < kExaggeratedSteps ? 4 : 1;
    const auto points = static_cast<float>(size);
    Coordinates force = repulsion(at);
    attract(at, links, exaggeration / (2 * points), force);
    for (const std::size_t axis : {0, 1}) {
      for (std::size_t i = 0; i < size; ++i) {
        speed[axis][i] = 0.8F * speed[axis][i] + points / exaggeration * force[axis][i];
        at[axis][i] += speed[axis][i];
      }
    }
  }

  std::vector<std::array<double, 2>> places(size);
  for (std::size_t axis = 0; axis < 2 && size > 0; ++axis) {
    const auto [least, most] = std::ranges::minmax(at[axis]);
    for (std::size_t i = 0; i < size; ++i)
      places[i][axis] = most > least ? (at[axis][i] - least) / (most - least) : 0.5;
  }
  return places;
}

}  // namespace firth
