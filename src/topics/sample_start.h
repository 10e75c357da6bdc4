// A better start for the chain than random topics. Sweeps of a sample find the broad topics at a
// fraction of the cost, so a sixteenth of the documents is fitted first, then a quarter, and then
// all. Each stage starts each token in the topic of a random token of its word in the stage before.
//
// Under a small beta, a word hardly ever enters a topic that it is not yet in. So the samples, and
// the first sweeps of the whole text, smooth the words' counts more. The topics' totals get a
// smaller beta instead, which keeps the topics even: if large topics swallow small ones, the
// likelihood rises but coherence falls. Later sweeps are exact, so the posterior stays as it is.
#pragma once

#include <functional>
#include <vector>

#include "corpus/corpus.h"
#include "model/trainer.h"
#include "topics/chain.h"

namespace firth {

class SampleStart {
 public:
  // The corpus must outlive it.
  SampleStart(const Corpus& corpus, std::size_t topics);

  // False for a text that is too small to take a sample of, which starts from random topics.
  bool applies() const { return !stages_.empty(); }

  // Fits the samples, on the cores, and returns the start of the whole text. All ranks call it
  // together. It calls `after_sweep` after each sweep of a sample, which may throw.
  AssignTopics fit(const Priors& priors, std::span<const Seed> seeds, std::uint64_t seed,
                   bool repeatable, const Resources& resources,
                   const std::function<void()>& after_sweep) const;

  // The priors for one of the `sweeps` of the whole text, which count from 0.
  Priors for_sweep(const Priors& priors, std::uint64_t sweep, std::uint64_t sweeps) const;

 private:
  struct Stage {
    double share;  // Of the documents.
    std::uint64_t sweeps;
  };

  Priors smoothed(Priors priors, double share) const;

  const Corpus& corpus_;
  std::size_t topics_;
  std::vector<Stage> stages_;
};

}  // namespace firth
