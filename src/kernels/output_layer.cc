#include "kernels/output_layer.h"

#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/output_layer.cc"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/contrib/math/math-inl.h>

#include "kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace firth::HWY_NAMESPACE {
namespace {

// Lower powers count as this, which keeps the errors clear of the slow subnormal range.
constexpr float kLowestPower = -30;

HWY_INLINE Floats bounded_exp(Floats power) {
  return hn::Exp(kFloats, hn::Max(power, splat(kLowestPower)));
}

HWY_INLINE float padded_dot(const float* a, const float* b, std::size_t dim) {
  Floats sum = splat(0);
  for (std::size_t at = 0; at < dim; at += kLanes)
    sum = hn::MulAdd(load(a + at), load(b + at), sum);
  return sum_of(sum);
}

void score_all_outputs(const OutputStep& step) {
  float* const scores = step.scores.data();
  const float* const direct = step.pooled + padded<float>(step.dim);
  for (std::size_t at = 0; step.linear && at < step.scores.size(); at += kLanes)
    store(hn::Add(load(scores + at), load(direct + at)), scores + at);
  for (std::size_t i = 0; step.dim > 0 && i < step.scores.size(); ++i)
    scores[i] += padded_dot(step.pooled, step.output_rows[step.outputs[i]], step.dim);
}

// These two replace each score by minus its probability, and return the loss that the text would
// have if its true outputs had a score of zero.

double negate_softmax(float* scores, std::size_t count) {
  Floats highest = splat(scores[0]);
  for (std::size_t at = 0; at < count; at += kLanes) {
    highest = hn::Max(highest,
                      hn::IfThenElse(hn::FirstN(kFloats, count - at), load(scores + at), highest));
  }
  highest = hn::MaxOfLanes(kFloats, highest);
  Floats sums = splat(0);
  for (std::size_t at = 0; at < count; at += kLanes) {
    const Floats odds = hn::IfThenElseZero(hn::FirstN(kFloats, count - at),
                                           bounded_exp(hn::Sub(load(scores + at), highest)));
    store(odds, scores + at);
    sums = hn::Add(sums, odds);
  }
  const float sum = sum_of(sums);
  for (std::size_t at = 0; at < count; at += kLanes)
    store(hn::Mul(load(scores + at), splat(-1 / sum)), scores + at);
  return hn::GetLane(highest) + std::log(sum);
}

// log(1 + e^s) is max(s, 0) + log(1 + e^-|s|), and 64 such factors share one logarithm.
double negate_sigmoids(float* scores, std::size_t count) {
  const Floats one = splat(1);
  Floats loss = splat(0);
  for (std::size_t first = 0; first < count; first += 64 * kLanes) {
    auto product = hn::Set(kFloats, 1);
    for (std::size_t at = first; at < std::min(count, first + 64 * kLanes); at += kLanes) {
      const auto real = hn::FirstN(kFloats, count - at);
      const Floats score = hn::IfThenElseZero(real, load(scores + at));
      const Floats odds = hn::IfThenElseZero(real, bounded_exp(hn::Neg(hn::Abs(score))));
      const Floats factor = hn::Add(one, odds);
      store(hn::Neg(hn::Div(hn::IfThenElse(hn::Gt(score, splat(0)), one, odds), factor)),
            scores + at);
      product = hn::Mul(product, factor);
      loss = hn::Add(loss, hn::Max(score, splat(0)));
    }
    loss = hn::Add(loss, hn::Log(kFloats, product));
  }
  return sum_of(loss);
}

// An output row's step is divided by the bag's squared length, as in normalised least mean squares,
// so that it moves the row's own score by a bounded amount.
void descend_rows(const OutputStep& step, float* moved) {
  constexpr float kNegligibleError = 1e-4F;
  constexpr float kOutputRate = 0.5F;
  constexpr float kLongestRow = 4;
  const std::size_t dim = step.dim;
  const float row_rate = kOutputRate * step.rate / (1 + padded_dot(step.pooled, step.pooled, dim));
  const Floats limit = splat(kLongestRow / std::sqrt(static_cast<float>(dim)));
  for (std::size_t i = 0; i < step.scores.size(); ++i) {
    const float error = step.scores[i];
    if (std::abs(error) < kNegligibleError) continue;
    float* const row = step.output_rows[step.outputs[i]];
    for (std::size_t at = 0; at < dim; at += kLanes) {
      const Floats old = load(row + at);
      store(hn::MulAdd(splat(step.rate * error), old, load(moved + at)), moved + at);
      const Floats updated = hn::MulAdd(splat(row_rate * error), load(step.pooled + at), old);
      store(hn::Min(hn::Max(updated, hn::Neg(limit)), limit), row + at);
    }
  }
}

double descend_all_outputs(const OutputStep& step, float* moved) {
  float* const scores = step.scores.data();
  const std::size_t count = step.scores.size();
  const float share = step.softmax ? 1 / static_cast<float>(step.targets.size()) : 1;
  double loss = 0;
  for (const std::uint32_t target : step.targets) loss -= share * (scores[target] -= step.margin);
  loss += step.softmax ? negate_softmax(scores, count) : negate_sigmoids(scores, count);
  for (const std::uint32_t target : step.targets) scores[target] += share;

  float* const direct = moved + padded<float>(step.dim);
  for (std::size_t at = 0; step.linear && at < count; at += kLanes)
    store(hn::MulAdd(splat(step.rate), load(scores + at), load(direct + at)), direct + at);
  if (step.dim > 0) descend_rows(step, moved);
  return loss;
}

}  // namespace
}  // namespace firth::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace firth {

HWY_EXPORT(score_all_outputs);
HWY_EXPORT(descend_all_outputs);

void score_outputs(const OutputStep& step) { HWY_DYNAMIC_DISPATCH(score_all_outputs)(step); }
double descend_outputs(const OutputStep& step, float* moved) {
  return HWY_DYNAMIC_DISPATCH(descend_all_outputs)(step, moved);
}

}  // namespace firth
#endif
