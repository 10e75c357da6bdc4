#include "topics/priors.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "options/option_lists.h"

namespace firth {
namespace {

constexpr int kFittingSteps = 20;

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

template <class Visit>
void Histogram::for_each_bar(Visit visit) const {
  for (std::size_t count = 1; count < small_.size(); ++count) {
    if (small_[count] > 0) visit(Bar{count, small_[count]});
  }
  for (const auto& [count, times] : large_) visit(Bar{count, times});
}

std::vector<Histogram::Bar> Histogram::bars() const {
  std::vector<Bar> all;
  for_each_bar([&](Bar bar) { all.push_back(bar); });
  return all;
}

double Histogram::sum(double (*f)(double), double prior) const {
  const double at_zero = f(prior);
  double result = 0;
  for_each_bar([&](Bar bar) {
    result +=
        static_cast<double>(bar.times) * (f(static_cast<double>(bar.count) + prior) - at_zero);
  });
  return result;
}

double log_likelihood_of_topics(const CountHistograms& counts, const Priors& priors) {
  double result = -counts.document_lengths.sum(log_gamma, total(priors.alpha));
  for (std::size_t k = 0; k < priors.alpha.size(); ++k)
    result += counts.in_documents[k].sum(log_gamma, priors.alpha[k]);
  return result;
}

double log_likelihood_of_words(const CountHistograms& counts, const Priors& priors) {
  const double beta_sum = counts.vocabulary * priors.beta;
  return counts.in_topics.sum(log_gamma, priors.beta) -
         counts.seeds_in_topics.sum(log_gamma, priors.beta) -
         counts.topic_totals.sum(log_gamma, beta_sum) + counts.seed_totals.sum(log_gamma, beta_sum);
}

void fit_alpha(const CountHistograms& counts, Priors& priors) {
  for (int step = 0; step < kFittingSteps; ++step) {
    const double lengths = counts.document_lengths.sum(digamma, total(priors.alpha));
    for (std::size_t k = 0; k < priors.alpha.size(); ++k) {
      rescale(priors.alpha[k], counts.in_documents[k].sum(digamma, priors.alpha[k]) / lengths);
    }
  }
}

// Pseudo-counts are taken for tokens here. As a prior they say that a topic is nearly all seeds,
// and beta would grow to drown them, which blurs every topic.
void fit_beta(const CountHistograms& counts, Priors& priors) {
  for (int step = 0; step < kFittingSteps; ++step) {
    const double totals = counts.topic_totals.sum(digamma, counts.vocabulary * priors.beta);
    rescale(priors.beta, counts.in_topics.sum(digamma, priors.beta) / (counts.vocabulary * totals));
  }
}

}  // namespace firth
