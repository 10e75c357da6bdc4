#include "topics/sampler.h"

#include <numeric>

#include "kernels/targets.h"
#include "topics/chains.h"
#include "topics/prior_regression.h"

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

TEST_P(Gibbs, VisitsStatesAsTheSeededPosteriorSays) {
  const Texts texts = {{0, 1, 0}, {2, 0}};
  const EncodedText text = encode_texts(texts);
  const std::vector<Seed> seeds = {{0, 0, 1}, {2, 1, 2}, {1, 1, 1}};
  for (const bool sparse : {false, true}) {
    Sampler sampler(text, even(3), {2, sparse, 1}, std::vector<std::uint64_t>(3, 2));
    expect_posterior(sampler, texts, 3, {.alpha = {0.5, 1.2}, .beta = 0.7}, 4500, seeds);
  }
}

// Smoothing counts in a word's factor, and not in the sum over the words.
TEST_P(Gibbs, SmoothingLeavesTheTotalsAsTheyAre) {
  const EncodedText text = encode_texts({{0}});
  const std::vector<Topic> topics = {1};
  const std::vector<std::uint32_t> counts = {2};
  for (const bool sparse : {false, true}) {
    Sampler sampler(text, even(2), {2, sparse, 1}, std::vector<std::uint64_t>(2, 2));
    sampler.start(1,
                  [&](Id word) { return word == 0 ? WordTopics{topics, counts} : WordTopics(); });
    std::vector<double> visits(2);
    for (int sweep = 0; sweep < 500; ++sweep) {
      sampler.sweep({.alpha = {1, 1}, .beta = 0.1, .smoothing = 0.9}, 1, sweep);
      ++visits[state_of(sampler)[0]];
    }
    EXPECT_LT(chi_square_excess(visits, std::vector{1 / 0.2, 3 / 2.2}), 4);
  }
}

// A category of two levels and a number, each of whose values comes with both levels.
Design crossed_design(std::size_t documents) {
  Design design{
      {{"side", Covariate::Type::kCategory, {"left", "right"}}, {"size", Covariate::Type::kNumber}},
      {1, 3, 2, 3, 1, 3, 2, 3},
      {1, 1, 1, -1, 1, -0.5, 1, 0.5}};
  for (Id document = 0; document < documents; ++document) design.profile_of.push_back(document % 4);
  return design;
}

TEST_P(Gibbs, VisitsStatesAsThePosteriorWithCovariatesSays) {
  const Texts texts = {{0, 1}, {2}, {}, {2, 0}};
  const EncodedText text = encode_texts(texts);
  const Design design = crossed_design(texts.size());
  for (const SamplerShape shape :
       {SamplerShape{2, false, 1}, {2, false, 1, 1, true}, {2, true, 1}}) {
    Sampler sampler(text, even(3), shape, {});
    Priors priors{.alpha = {1, 1}, .beta = 0.4};
    PriorRegression regression(design, sampler, priors.alpha, 1, Group());
    regression.restore(std::vector<float>{-0.5, 0.2, 0.7, -0.4, -0.6, 0.3, 0.5, -0.3});
    priors.of_documents = regression.priors();
    expect_posterior(sampler, texts, 3, priors, 4500);
  }
}

TEST_P(Gibbs, ShortDocumentsDrawTheSameFromSparseRows) {
  const Texts texts = random_texts(200);
  const EncodedText text = encode_texts(texts);
  const Design design = crossed_design(texts.size());
  for (const bool has_covariates : {false, true}) {
    Sampler dense(text, even(200), {70, false, 2}, {});
    Sampler packed(text, even(200), {70, false, 2, 2, true}, {});
    Priors priors{.alpha = std::vector(70, 0.1), .beta = 0.05};
    PriorRegression regression(design, packed, priors.alpha, 1, Group());
    if (has_covariates) priors.of_documents = regression.priors();
    for (Sampler* each : {&dense, &packed}) {
      each->start(1);
      for (int sweep = 0; sweep < 3; ++sweep) each->sweep(priors, 1, sweep);
    }
    EXPECT_EQ(state_of(dense), state_of(packed));
    if (!has_covariates) expect_exact_counts(packed, texts, 200, priors);
  }
}

TEST_P(Gibbs, NarrowCountsDrawTheSameAsWideOnes) {
  const Texts texts = random_texts(200);
  const EncodedText text = encode_texts(texts);
  for (const std::size_t topics : {7, 33, 100}) {
    const Priors priors{.alpha = std::vector(topics, 0.1), .beta = 0.05};
    Sampler narrow(text, even(200), {topics, false, 2}, {});
    Sampler wide(text, even(200), {topics, false, 2}, std::vector<std::uint64_t>(200, 65'536));
    for (Sampler* each : {&narrow, &wide}) {
      each->start(1);
      for (int sweep = 0; sweep < 3; ++sweep) each->sweep(priors, 1, sweep);
    }
    EXPECT_EQ(state_of(narrow), state_of(wide));
    expect_exact_counts(wide, texts, 200, priors);
  }
}

TEST(Counts, AWordsCountIsExactOnEitherSideOfSixteenBits) {
  for (const std::size_t tokens : {65'535, 65'536}) {
    const EncodedText text = encode_texts({std::vector<Id>(tokens, 0)});
    Sampler sampler(text, even(1), {1, false, 1}, {});
    sampler.start(1);
    sampler.sweep({.alpha = {1}, .beta = 1}, 1, 0);
    std::size_t stored = 0;
    sampler.for_each_topic_of_word(0, [&](Topic, std::int32_t count) { stored += count; });
    EXPECT_EQ(stored, tokens);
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

TEST(Shards, AnyNumberOfThreadsDrawsTheSameFromThirtyTwo) {
  const Texts texts = random_texts(200, 150);
  const EncodedText text = encode_texts(texts);
  for (const bool sparse : {false, true}) {
    const Priors priors{.alpha = std::vector(20, 0.1), .beta = 0.05};
    std::vector<Topic> expected;
    for (const std::size_t threads : {1, 3, 32}) {
      Sampler sampler(text, even(200), {20, sparse, 32, threads}, {});
      sampler.start(1);
      for (int sweep = 0; sweep < 2; ++sweep) sampler.sweep(priors, 1, sweep);
      if (threads == 1) expected = state_of(sampler);
      EXPECT_EQ(state_of(sampler), expected);
      if (threads == 32) expect_exact_counts(sampler, texts, 200, priors);
    }
  }
}

TEST(Shards, ARepeatableRunOnALargeTextHasThirtyTwo) {
  constexpr std::uint64_t kSize = 10'000'000;  // Only its size is asked.
  const EncodedText text(File::scratch(std::filesystem::temp_directory_path()), 0, kSize,
                         {0, kSize});
  for (const std::size_t threads : {1, 32, 64})
    EXPECT_EQ(choose_shape(100, text, 1000, threads, 1, true).shards, 32);
  EXPECT_EQ(choose_shape(100, text, 1000, 2, 1, false).shards, 2);
}

TEST(Shards, DocumentsKeepTheirTopicsHoweverLongOrEmptyTheyAre) {
  Texts texts = random_texts(200, 20);
  texts[0] = texts[19] = {};
  texts[7].resize(140'000, 3);  // The text is read in pieces of 65,536.
  const EncodedText text = encode_texts(texts);
  const auto topic_of = [](std::size_t document, std::size_t position, Id word) {
    return static_cast<Topic>((document + 2 * position + word) % 7);
  };
  std::vector<Topic> expected;
  for (std::size_t document = 0; document < texts.size(); ++document) {
    for (std::size_t i = 0; i < texts[document].size(); ++i)
      expected.push_back(topic_of(document, i, texts[document][i]));
  }
  Sampler sampler(text, even(200), {7, false, 5, 2}, {});
  sampler.start_with([&](std::size_t document, std::span<const Id> words, std::span<Topic> topics) {
    for (std::size_t i = 0; i < words.size(); ++i) topics[i] = topic_of(document, i, words[i]);
  });
  EXPECT_EQ(sampler.lengths().size(), 20);
  EXPECT_TRUE(state_of(sampler) == expected);
}

TEST(Priors, TheRegressionClimbsToThePeakOfItsPosterior) {
  const Texts texts = random_texts(200, 40);
  const EncodedText text = encode_texts(texts);
  const Design design = crossed_design(texts.size());
  Priors priors{.alpha = {0.1, 0.4, 0.2}, .beta = 0.2};
  Sampler sampler(text, even(200), {3, false, 1}, {});
  sampler.start(1);
  for (int sweep = 0; sweep < 30; ++sweep) sampler.sweep(priors, 1, sweep);
  PriorRegression regression(design, sampler, priors.alpha, 1, Group());
  for (int i = 0; i < 150; ++i) regression.fit(true);

  std::vector<float> fitted;
  for (std::size_t row = 0; row < design.all_rows(); ++row)
    std::ranges::copy(regression.coefficients()[row], std::back_inserter(fitted));
  priors.of_documents = regression.priors();
  const std::vector<Topic> state = state_of(sampler);
  EXPECT_NEAR(
      regression.summarize().log_likelihood + log_likelihood_of_words(sampler.histograms(), priors),
      log_joint(texts, state, priors, 200), 1e-3);
  const auto posterior = [&](const std::vector<float>& coefficients) {
    regression.restore(coefficients);
    const auto slopes = std::span(coefficients).subspan(priors.alpha.size());
    return log_joint(texts, state, priors, 200) -
           std::inner_product(slopes.begin(), slopes.end(), slopes.begin(), 0.0) / 2;
  };
  const double peak = posterior(fitted);
  for (std::size_t i = 0; i < 2 * fitted.size(); ++i) {
    std::vector<float> moved = fitted;
    moved[i / 2] += i % 2 == 0 ? 0.02F : -0.02F;
    EXPECT_LT(posterior(moved), peak) << i;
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
