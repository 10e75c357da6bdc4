#include "topics/prior_regression.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace firth {
namespace {

constexpr int kCyclesPerFit = 2;
constexpr std::size_t kLeastPartDocuments = 1024;
constexpr std::size_t kMostParts = 32;
constexpr std::size_t kMostPartialSums = 1 << 22;
constexpr std::int32_t kMostSummedTerms = 8;  // Beyond this, the special functions are faster.

// digamma(prior + count) - digamma(prior)
double digamma_gain(double prior, std::int64_t count) {
  if (count > kMostSummedTerms) return digamma(prior + static_cast<double>(count)) - digamma(prior);
  double sum = 0;
  for (std::int32_t i = 0; i < count; ++i) sum += 1 / (prior + i);
  return sum;
}

// log_gamma(prior + count) - log_gamma(prior)
double log_rising_factorial(double prior, std::int64_t count) {
  if (count > kMostSummedTerms)
    return log_gamma(prior + static_cast<double>(count)) - log_gamma(prior);
  double product = 1;
  for (std::int32_t i = 0; i < count; ++i) product *= prior + i;
  return std::log(product);
}

void sum_over_ranks(std::vector<double>& sums, const Communicator& comm) {
  if (comm.size() == 1) return;
  comm.gather([&] { return Writer().list(sums).take(); },
              [&](Reader theirs) {
                std::ranges::transform(sums, theirs.list<double>(), sums.begin(), std::plus());
              });
  const std::string message = comm.broadcast(Writer().list(sums).take());
  sums = Reader(message).vector<double>();
}

}  // namespace

PriorRegression::PriorRegression(const Design& design, const Chain& chain,
                                 std::span<const double> alpha, std::size_t threads,
                                 const Group& group)
    : design_(design),
      chain_(chain),
      threads_(threads),
      comm_(group),
      profile_of_(
          std::span(design.profile_of)
              .subspan(comm_.exclusive_scan(chain.lengths().size()), chain.lengths().size())),
      by_profile_(profile_of_.size()),
      largest_value_(design.covariates.size(), 1),
      coefficients_(design.all_rows(), alpha.size()) {
  std::iota(by_profile_.begin(), by_profile_.end(), 0);
  std::ranges::stable_sort(by_profile_, {}, [this](Id document) { return profile_of_[document]; });
  for (std::size_t i = 0; i < design.values.size(); ++i) {
    double& largest = largest_value_[i % largest_value_.size()];
    largest = std::max<double>(largest, std::abs(design.values[i]));
  }
  std::ranges::transform(alpha, coefficients_.data(), [](double each) { return std::log(each); });
}

void PriorRegression::restore(std::span<const float> coefficients) {
  const std::size_t topics = coefficients_.width();
  for (std::size_t row = 0; row < coefficients_.rows(); ++row)
    std::ranges::copy(coefficients.subspan(row * topics, topics), coefficients_[row].begin());
}

DocumentPriors PriorRegression::priors() const {
  return {coefficients_.data(), design_.covariates.size(), design_.rows, design_.values,
          profile_of_};
}

std::vector<double> PriorRegression::sum_over_profiles(std::size_t size,
                                                       const std::function<Visit()>& make) const {
  const std::size_t parts = std::clamp<std::size_t>(
      std::min(by_profile_.size() / kLeastPartDocuments, kMostPartialSums / size), 1, kMostParts);
  Matrix<double> partial(parts, size);
  Matrix<float> alphas(parts, coefficients_.width());
  threads_.for_each(parts, [&](std::size_t part) {
    const Visit visit = make();
    const Range range = even_part(by_profile_.size(), part, parts);
    for (auto rest = std::span(by_profile_).subspan(range.first, range.size()); !rest.empty();) {
      const Id profile = profile_of_[rest[0]];
      const auto other =
          std::ranges::find_if(rest, [&](Id d) { return profile_of_[d] != profile; });
      fill_prior(priors(), profile, alphas[part]);
      visit({rest.begin(), other}, alphas[part], partial[part]);
      rest = {other, rest.end()};
    }
  });
  std::vector<double> sums(size);
  for (std::size_t part = 0; part < parts; ++part)
    std::ranges::transform(sums, partial[part], sums.begin(), std::plus());
  sum_over_ranks(sums, comm_);
  return sums;
}

void PriorRegression::step(std::optional<std::size_t> covariate) {
  const std::size_t topics = coefficients_.width();
  const std::size_t first_row = covariate ? design_.first_row(*covariate) : 0;
  const std::size_t cells = (covariate ? design_.covariates[*covariate].rows() : 1) * topics;
  // The gradient of each coefficient, and then its curvature.
  const std::vector<double> sums = sum_over_profiles(2 * cells, [&] {
    return [&, counts = std::vector<TopicCount>()](std::span<const Id> documents,
                                                   std::span<const float> alpha,
                                                   std::span<double> out) mutable {
      const std::size_t term =
          profile_of_[documents[0]] * design_.covariates.size() + covariate.value_or(0);
      const double value = covariate ? design_.values[term] : 1;
      double* const gradient = &out[covariate ? (design_.rows[term] - first_row) * topics : 0];
      const double alpha_sum = std::reduce(alpha.begin(), alpha.end(), 0.0);
      double exposure = 0;
      for (const Id document : documents) {
        exposure += digamma_gain(alpha_sum, static_cast<std::int64_t>(chain_.lengths()[document]));
        counts.clear();
        chain_.count_document(document, counts);
        for (const auto [k, count] : counts)
          gradient[k] += value * alpha[k] * digamma_gain(alpha[k], count);
      }
      for (std::size_t k = 0; k < topics; ++k) {
        gradient[k] -= value * exposure * alpha[k];
        gradient[cells + k] += value * value * exposure * alpha[k];
      }
    };
  });

  // A step changes no document's alpha more than e-fold, within which the curvature holds.
  const double most = covariate ? 1 / largest_value_[*covariate] : 1;
  const double precision = covariate ? 1 : 0;
  for (std::size_t cell = 0; cell < cells; ++cell) {
    float& coefficient = coefficients_[first_row + cell / topics][cell % topics];
    const double change =
        (sums[cell] - precision * coefficient) / std::max(1e-30, sums[cells + cell] + precision);
    coefficient = std::clamp(coefficient + static_cast<float>(std::clamp(change, -most, most)),
                             -kMostLogPrior, kMostLogPrior);
  }
}

// The likelihood cannot tell the levels' mean from the intercept, and their prior wants it zero.
void PriorRegression::centre_levels(std::size_t covariate) {
  const Range rows = {design_.first_row(covariate), design_.first_row(covariate + 1)};
  for (std::size_t k = 0; k < coefficients_.width(); ++k) {
    float mean = 0;
    for (std::size_t row = rows.first; row < rows.last; ++row)
      mean += coefficients_[row][k] / static_cast<float>(rows.size());
    for (std::size_t row = rows.first; row < rows.last; ++row) coefficients_[row][k] -= mean;
    coefficients_[0][k] += mean;
  }
}

void PriorRegression::fit(bool fits_intercept) {
  for (int cycle = 0; cycle < kCyclesPerFit; ++cycle) {
    if (fits_intercept) step(std::nullopt);
    for (std::size_t i = 0; i < design_.covariates.size(); ++i) {
      step(i);
      if (fits_intercept && design_.covariates[i].type == Covariate::Type::kCategory)
        centre_levels(i);
    }
  }
}

PriorRegression::Summary PriorRegression::summarize() const {
  const std::size_t topics = coefficients_.width();
  std::vector<double> sums = sum_over_profiles(topics + 1, [&] {
    return [&, counts = std::vector<TopicCount>()](std::span<const Id> documents,
                                                   std::span<const float> alpha,
                                                   std::span<double> out) mutable {
      const double alpha_sum = std::reduce(alpha.begin(), alpha.end(), 0.0);
      for (const Id document : documents) {
        out[topics] -=
            log_rising_factorial(alpha_sum, static_cast<std::int64_t>(chain_.lengths()[document]));
        counts.clear();
        chain_.count_document(document, counts);
        for (const auto [k, count] : counts) out[topics] += log_rising_factorial(alpha[k], count);
      }
      const double share =
          static_cast<double>(documents.size()) / static_cast<double>(design_.profile_of.size());
      for (std::size_t k = 0; k < topics; ++k) out[k] += share * alpha[k];
    };
  });
  const double log_likelihood = sums.back();
  sums.pop_back();
  return {log_likelihood, std::move(sums)};
}

}  // namespace firth
