#include "topics/priors.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "options/option_lists.h"

namespace firth {
namespace {

constexpr int kFittingSteps = 20;
constexpr std::uint64_t kMostDigammaSteps = 8;  // Beyond this, the digamma function is faster.

using Bars = std::vector<Histogram::Bar>;

// The sum of log_gamma(count + prior) - log_gamma(prior) over what was added.
double log_gamma_gains(const Histogram& histogram, double prior) {
  const double at_zero = log_gamma(prior);
  double result = 0;
  for (const auto [count, times] : histogram.bars()) {
    result +=
        static_cast<double>(times) * (log_gamma(static_cast<double>(count) + prior) - at_zero);
  }
  return result;
}

// The same for digamma, whose recurrence leads from each count to a near one (Wallach, 2008).
double digamma_gains(const Bars& bars, double prior) {
  const double at_zero = digamma(prior);
  double result = 0;
  double gain = 0;
  std::uint64_t reached = 0;
  for (const auto [count, times] : bars) {
    if (count - reached > kMostDigammaSteps) {
      gain = digamma(static_cast<double>(count) + prior) - at_zero;
      reached = count;
    }
    for (; reached < count; ++reached) gain += 1 / (static_cast<double>(reached) + prior);
    result += static_cast<double>(times) * gain;
  }
  return result;
}

void rescale(double& prior, double ratio) {
  prior = std::clamp(prior * ratio, kLeastPrior, kMostPrior);
}

double total(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

}  // namespace

double log_gamma(double x) {
  int sign = 0;
  return lgamma_r(x, &sign);  // std::lgamma writes a global.
}

// The recurrence up to 6, then the asymptotic series.
double digamma(double x) {
  double result = 0;
  for (; x < 6; ++x) result -= 1 / x;
  const double y = 1 / (x * x);
  return result + std::log(x) - 0.5 / x -
         y * (1.0 / 12 - y * (1.0 / 120 - y * (1.0 / 252 - y / 240)));
}

void Histogram::add(const Histogram& other) {
  if (small_.size() < other.small_.size()) small_.resize(other.small_.size());
  std::ranges::transform(other.small_, small_, small_.begin(), std::plus());
  for (const auto& [count, times] : other.large_) large_[count] += times;
}

std::vector<Histogram::Bar> Histogram::bars() const {
  std::vector<Bar> all;
  for (std::size_t count = 1; count < small_.size(); ++count) {
    if (small_[count] > 0) all.push_back({count, small_[count]});
  }
  for (const auto& [count, times] : large_) all.push_back({count, times});
  return all;
}

void CountHistograms::add_cells(const CountHistograms& more) {
  for (std::size_t k = 0; k < in_documents.size(); ++k) in_documents[k].add(more.in_documents[k]);
  in_topics.add(more.in_topics);
}

double log_likelihood_of_topics(const CountHistograms& counts, const Priors& priors) {
  double result = -log_gamma_gains(counts.document_lengths, total(priors.alpha));
  for (std::size_t k = 0; k < priors.alpha.size(); ++k)
    result += log_gamma_gains(counts.in_documents[k], priors.alpha[k]);
  return result;
}

double log_likelihood_of_words(const CountHistograms& counts, const Priors& priors) {
  const double beta_sum = counts.vocabulary * priors.beta;
  return log_gamma_gains(counts.in_topics, priors.beta) -
         log_gamma_gains(counts.seeds_in_topics, priors.beta) -
         log_gamma_gains(counts.topic_totals, beta_sum) +
         log_gamma_gains(counts.seed_totals, beta_sum);
}

void fit_alpha(const CountHistograms& counts, Priors& priors) {
  const Bars lengths = counts.document_lengths.bars();
  std::vector<Bars> in_documents(priors.alpha.size());
  std::ranges::transform(counts.in_documents, in_documents.begin(), &Histogram::bars);
  for (int step = 0; step < kFittingSteps; ++step) {
    const double of_lengths = digamma_gains(lengths, total(priors.alpha));
    for (std::size_t k = 0; k < priors.alpha.size(); ++k)
      rescale(priors.alpha[k], digamma_gains(in_documents[k], priors.alpha[k]) / of_lengths);
  }
}

// Pseudo-counts are taken for tokens here. As a prior they say that a topic is nearly all seeds,
// and beta would grow to drown them, which blurs every topic.
void fit_beta(const CountHistograms& counts, Priors& priors) {
  const Bars totals = counts.topic_totals.bars();
  const Bars in_topics = counts.in_topics.bars();
  for (int step = 0; step < kFittingSteps; ++step) {
    const double of_totals = digamma_gains(totals, counts.vocabulary * priors.beta);
    rescale(priors.beta, digamma_gains(in_topics, priors.beta) / (counts.vocabulary * of_totals));
  }
}

}  // namespace firth
