// Fits the coefficients of `DocumentPriors` to the chain's counts, which makes the run a stochastic
// EM (Mimno and McCallum, 2008).
//
// Minka's bound (2000) turns the Dirichlet-multinomial likelihood into a Poisson regression for
// each topic. One pass over the documents then gives a Newton step for all the rows of one
// covariate, since no document has two of them. The fit starts from the last one, so a few passes
// are enough.
#pragma once

#include "base/matrix.h"
#include "base/thread_pool.h"
#include "corpus/topic_guides.h"
#include "topics/chain.h"

namespace firth {

// On a cluster all ranks make each call together, and get the same bits. The threads do not change
// them either.
class PriorRegression {
 public:
  // At the start every document has `alpha`. The design and the chain must outlive it.
  PriorRegression(const Design& design, const Chain& chain, std::span<const double> alpha,
                  std::size_t threads, const Group& group);

  const Matrix<float>& coefficients() const { return coefficients_; }
  void restore(std::span<const float> coefficients);
  DocumentPriors priors() const;  // For the rank's documents.

  // The coefficients have a standard normal prior, but for the intercept.
  void fit(bool fits_intercept);

  struct Summary {
    double log_likelihood;  // log p(z)
    std::vector<double> mean_alpha;
  };
  Summary summarize() const;

 private:
  // `visit(documents, alpha, sums)` gets documents of one profile, and adds to `size` numbers.
  using Visit = std::function<void(std::span<const Id>, std::span<const float>, std::span<double>)>;
  std::vector<double> sum_over_profiles(std::size_t size, const std::function<Visit()>& make) const;
  // `covariate` is none for the intercept.
  void step(std::optional<std::size_t> covariate);
  void centre_levels(std::size_t covariate);

  const Design& design_;
  const Chain& chain_;
  mutable ThreadPool threads_;
  Communicator comm_;
  std::span<const Id> profile_of_;
  std::vector<Id> by_profile_;         // The rank's documents.
  std::vector<double> largest_value_;  // For each covariate.
  Matrix<float> coefficients_;
};

}  // namespace firth
