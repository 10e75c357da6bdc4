#include "topics/sampler.h"

#include "kernels/targets.h"
#include "topics/chains.h"

namespace firth {
namespace {

FIRTH_ON_EVERY_TARGET(Gibbs);

std::vector<std::uint64_t> even(std::size_t words) { return std::vector<std::uint64_t>(words, 1); }

TEST_P(Gibbs, VisitsStatesAsThePosteriorSays) {
  const Texts texts = {{0, 1, 0}, {}, {2, 0}};
  const EncodedText text = encode_texts(texts);
  for (const bool sparse : {false, true}) {
    Sampler sampler(text, even(3), {2, sparse, 1}, {});
    expect_posterior(sampler, texts, 3, {.alpha = {0.5, 1.2}, .beta = 0.4}, 18'000);
  }
}

TEST_P(Gibbs, DrawsOneTokenFromItsConditionalAmongManyTopics) {
  const EncodedText text = encode_texts({{0}});
  for (const bool sparse : {false, true}) {
    Sampler sampler(text, even(40), {53, sparse, 1}, std::vector<std::uint64_t>(40, 200));
    expect_conditional(sampler, 6000);
  }
}

TEST_P(Gibbs, ThreadedSweepsKeepExactCountsAndRepeat) {
  const Texts texts = random_texts(200);
  const EncodedText text = encode_texts(texts);
  for (const SamplerShape shape :
       {SamplerShape{1, false, 2}, {21, false, 5}, {16, true, 3}, {300, true, 4}}) {
    const Priors priors{.alpha = std::vector(shape.topics, 0.1), .beta = 0.05};
    Sampler sampler(text, even(200), shape, {});
    Sampler twin(text, even(200), shape, {});
    for (Sampler* each : {&sampler, &twin}) {
      each->start(1);
      for (int sweep = 0; sweep < 5; ++sweep) each->sweep(priors, 1, sweep);
    }
    EXPECT_EQ(state_of(sampler), state_of(twin));
    expect_exact_counts(sampler, texts, 200, priors);
  }
}

TEST(Priors, FittingRaisesTheLikelihoodToAPeak) {
  const EncodedText text = encode_texts(random_texts(200));
  Priors priors{.alpha = {0.1, 0.4, 2}, .beta = 0.2};
  Sampler sampler(text, even(200), {3, false, 1}, {});
  sampler.start(1);
  for (int sweep = 0; sweep < 30; ++sweep) sampler.sweep(priors, 1, sweep);
  const CountHistograms counts = sampler.histograms();
  for (int i = 0; i < 50; ++i) {
    fit_alpha(counts, priors);
    fit_beta(counts, priors);
  }
  const auto likelihood = [&] {
    return log_likelihood_of_topics(counts, priors) + log_likelihood_of_words(counts, priors);
  };
  const double peak = likelihood();
  for (double* prior : {&priors.beta, priors.alpha.data(), &priors.alpha[2]}) {
    for (const double factor : {0.98, 1.02}) {
      const double fitted = std::exchange(*prior, *prior * factor);
      EXPECT_LT(likelihood(), peak);
      *prior = fitted;
    }
  }
}

}  // namespace
}  // namespace firth
