// LDA's Dirichlet priors: the likelihood of the counts under them, and fitting them to the counts.
// Both need only how often each count occurs (Wallach, 2008), which is far less than the tables.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "kernels/gibbs.h"

namespace firth {

struct Priors {
  std::vector<double> alpha;
  double beta = 0;
  DocumentPriors of_documents;  // With covariates. `alpha` is then only their mean.
  // Added to beta in a word's factor of a draw, but not in the topics' totals. Only early sweeps
  // have any, since it leads the chain away from the posterior.
  double smoothing = 0;
};

double log_gamma(double x);
double digamma(double x);

class Histogram {
 public:
  struct Bar {
    std::uint64_t count;
    std::uint64_t times;
  };

  void add(std::uint64_t count, std::uint64_t times = 1) {
    if (count >= kSmall) {
      large_[count] += times;
      return;
    }
    if (count >= small_.size()) small_.resize(count + 1);
    small_[count] += times;
  }

  void add(std::span<const Bar> bars) {
    for (const auto [count, times] : bars) add(count, times);
  }

  void add(const Histogram& other);

  std::vector<Bar> bars() const;  // Of the counts above zero, in order.

 private:
  static constexpr std::size_t kSmall = 4096;
  std::vector<std::uint64_t> small_;
  std::map<std::uint64_t, std::uint64_t> large_;
};

struct CountHistograms {
  std::vector<Histogram> in_documents;  // n_dk, for each topic.
  Histogram document_lengths;
  Histogram in_topics;  // n_wk
  Histogram topic_totals;
  double vocabulary = 0;
  // The pseudo-counts of seed words, which those two include, and which belong to the prior.
  Histogram seeds_in_topics;
  Histogram seed_totals;

  // Adds the cells of some more documents and words: `in_documents` and `in_topics`.
  void add_cells(const CountHistograms& more);
};

double log_likelihood_of_topics(const CountHistograms& counts, const Priors& priors);  // log p(z)
double log_likelihood_of_words(const CountHistograms& counts,
                               const Priors& priors);  // log p(w | z)

// Each moves its prior toward the one that makes the counts most likely, by Minka's fixed point
// (2000).
void fit_alpha(const CountHistograms& counts, Priors& priors);
void fit_beta(const CountHistograms& counts, Priors& priors);

}  // namespace firth
