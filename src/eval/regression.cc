#include "eval/regression.h"

#include <array>
#include <cmath>
#include <numeric>

namespace firth {
namespace {

using Vector = std::vector<float>;

void add_scaled(Vector& sum, float factor, const float* vector) {
  for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += factor * vector[i];
}

float squares(const Vector& vector) { return padded_dot(vector.data(), vector); }

// Solves `times(x) = rest` to a tenth of its length.
template <class Times>
Vector solve(Times times, Vector rest) {
  Vector solution(rest.size());
  Vector direction = rest;
  float size = squares(rest);
  const float enough = size / 100;
  for (std::size_t step = 0; step < rest.size() && size > enough; ++step) {
    const Vector image = times(direction);
    const float length = size / padded_dot(direction.data(), image);
    add_scaled(solution, length, direction.data());
    add_scaled(rest, -length, image.data());
    const float kept = squares(rest) / size;
    size *= kept;
    for (std::size_t i = 0; i < rest.size(); ++i) direction[i] = rest[i] + kept * direction[i];
  }
  return solution;
}

}  // namespace

float padded_dot(const float* a, std::span<const float> b) {
  std::array<float, padded<float>(1)> sums{};  // Apart, so that the compiler may use SIMD.
  for (std::size_t at = 0; at < b.size(); at += sums.size()) {
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += a[at + i] * b[at + i];
  }
  return std::reduce(sums.begin(), sums.end());
}

// From zero, where the loss is most curved, full steps fall short of the minimum and not beyond it.
std::vector<float> fit_logistic(const Matrix<float>& features, std::span<const std::size_t> rows,
                                std::span<const float> signs) {
  constexpr float kCost = 10;
  constexpr int kMostSteps = 30;
  Vector weights(features.stride());
  Vector curvatures(rows.size());
  for (int step = 0; step < kMostSteps; ++step) {
    Vector descent(weights.size());
    add_scaled(descent, -1, weights.data());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const float* const row = features[rows[i]].data();
      const float miss = 1 / (1 + std::exp(signs[i] * padded_dot(row, weights)));
      add_scaled(descent, kCost * signs[i] * miss, row);
      curvatures[i] = kCost * miss * (1 - miss);
    }
    // The penalty's curvature is 1, so the weights are nearer to their best than the gradient is
    // long.
    if (squares(descent) <= 1e-3F * squares(weights)) break;
    const auto times_hessian = [&](const Vector& vector) {
      Vector product = vector;
      for (std::size_t i = 0; i < rows.size(); ++i) {
        const float* const row = features[rows[i]].data();
        add_scaled(product, curvatures[i] * padded_dot(row, vector), row);
      }
      return product;
    };
    add_scaled(weights, 1, solve(times_hessian, descent).data());
  }
  return weights;
}

}  // namespace firth
