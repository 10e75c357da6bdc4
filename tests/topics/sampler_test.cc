#include "topics/sampler.h"

#include <numeric>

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

// Earlier counts fix the topics, so each document is a sample from the same known distribution.
TEST_P(Gibbs, DocumentsSampledAbreastEachFollowTheirPosterior) {
  const EncodedText text = encode_texts(Texts(6000, {0, 1}));
  for (const std::size_t topics : {3, 20, 53}) {
    Priors priors{.beta = 0.01};
    std::vector<Topic> all(topics);
    std::array<std::vector<std::uint32_t>, 2> counts;
    for (std::size_t k = 0; k < topics; ++k) {
      all[k] = static_cast<Topic>(k);
      priors.alpha.push_back(0.5 + 0.25 * static_cast<double>(k % 4));
      counts[0].push_back(4'000'000 * (1 + k % 3));
      counts[1].push_back(16'000'000 - counts[0][k]);
    }
    Sampler sampler(text, even(2), {topics, false, 1}, std::vector(2, topics * 12'000'000));
    sampler.start(1, [&](Id word) { return WordTopics{all, counts[word]}; });
    std::vector<double> visits(topics * topics);
    for (int sweep = 1; sweep <= 20; ++sweep) {
      sampler.sweep(priors, 1, sweep);
      if (sweep % 4 != 0) continue;
      const std::vector<Topic> state = state_of(sampler);
      for (std::size_t i = 0; i < state.size(); i += 2) ++visits[state[i] * topics + state[i + 1]];
    }
    std::vector<double> weights;
    for (const Topic j : all) {
      for (const Topic k : all) {
        weights.push_back(priors.alpha[j] * counts[0][j] * (priors.alpha[k] + (j == k ? 1 : 0)) *
                          counts[1][k]);
      }
    }
    EXPECT_LT(chi_square_excess(visits, weights), 4) << topics;
  }
}

TEST_P(Gibbs, CopiesOfADocumentLearnFromEachOther) {
  constexpr std::size_t kWords = 400;
  std::vector<Id> words(kWords);
  std::iota(words.begin(), words.end(), 0);
  const EncodedText text = encode_texts(Texts(16, words));
  Sampler sampler(text, even(kWords), {4, false, 1}, {});
  sampler.start(1);
  for (int sweep = 0; sweep < 100; ++sweep)
    sampler.sweep({.alpha = std::vector(4, 50.0), .beta = 0.001}, 1, sweep);
  const std::vector<Topic> state = state_of(sampler);
  std::size_t agreeing = 0;
  for (std::size_t i = 0; i < kWords; ++i) agreeing += state[i] == state[15 * kWords + i] ? 1 : 0;
  EXPECT_GT(agreeing, 0.9 * kWords);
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
