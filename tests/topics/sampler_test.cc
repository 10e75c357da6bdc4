#include "topics/sampler.h"

#include <cmath>
#include <map>

#include "kernels/targets.h"
#include "topics/reference.h"

namespace firth {
namespace {

FIRTH_ON_EVERY_TARGET(Gibbs);

using Texts = std::vector<std::vector<Id>>;

EncodedText encode_texts(const Texts& texts) {
  File file = File::scratch(std::filesystem::temp_directory_path());
  for (std::vector<Id> words : texts) {
    words.push_back(kEndOfRecord);
    file.write(bytes_of(std::span(words)));
  }
  return EncodedText(std::move(file));
}

std::vector<std::uint64_t> even(std::size_t words) { return std::vector<std::uint64_t>(words, 1); }

std::vector<Topic> state_of(const Sampler& sampler) {
  std::vector<Topic> state;
  sampler.grid().for_each_token([&](std::size_t, Id, Topic topic) { state.push_back(topic); });
  return state;
}

// Runs the chain and compares how often it visits each state with the enumerated posterior.
void expect_posterior(const Texts& texts, std::size_t vocabulary, const Priors& priors,
                      std::size_t sweeps) {
  const EncodedText text = encode_texts(texts);
  const std::size_t topics = priors.alpha.size();
  for (const bool sparse : {false, true}) {
    Sampler sampler(text, even(vocabulary), {topics, sparse, 1}, {});
    sampler.start(1);
    std::vector<Topic> state = state_of(sampler);
    std::vector<double> posterior(static_cast<std::size_t>(std::pow(topics, state.size())));
    for (std::size_t code = 0; code < posterior.size(); ++code) {
      for (std::size_t i = 0, rest = code; i < state.size(); ++i, rest /= topics)
        state[i] = static_cast<Topic>(rest % topics);
      posterior[code] = std::exp(log_joint(texts, state, priors, static_cast<double>(vocabulary)));
    }
    std::vector<double> visits(posterior.size());
    for (std::size_t sweep = 0; sweep < sweeps; ++sweep) {
      sampler.sweep(priors, 1, sweep);
      if (sweep % 3 != 2) continue;  // The test's statistic assumes independent draws.
      std::size_t code = 0;
      state = state_of(sampler);
      for (std::size_t i = state.size(); i-- > 0;) code = code * topics + state[i];
      ++visits[code];
    }
    EXPECT_LT(chi_square_excess(visits, posterior), 4) << (sparse ? "sparse" : "dense");
  }
}

TEST_P(Gibbs, VisitsStatesAsThePosteriorSays) {
  expect_posterior({{0, 1, 0}, {}, {2, 0}}, 3, {.alpha = {0.5, 1.2}, .beta = 0.4}, 18'000);
}

// A word that is in many topics fills several vectors, which an enumerated corpus cannot do.
TEST_P(Gibbs, DrawsOneTokenFromItsConditionalAmongManyTopics) {
  constexpr std::size_t kTopics = 53;
  Priors priors{.beta = 0.7};
  std::vector<Topic> topics;
  std::vector<std::uint32_t> counts;
  std::vector<double> weights;
  for (Topic k = 0; k < kTopics; ++k) {
    priors.alpha.push_back(0.2 + k % 7);
    const std::uint32_t count = k % 5;
    if (count > 0) topics.push_back(k);
    if (count > 0) counts.push_back(count);
    weights.push_back(priors.alpha[k] * (count + priors.beta) / (count + 40 * priors.beta));
  }
  const EncodedText text = encode_texts({{0}});
  for (const bool sparse : {false, true}) {
    Sampler sampler(text, even(40), {kTopics, sparse, 1}, std::vector<std::uint64_t>(40, 200));
    sampler.start(1,
                  [&](Id word) { return word == 0 ? WordTopics{topics, counts} : WordTopics(); });
    std::vector<double> visits(kTopics);
    for (std::size_t sweep = 0; sweep < 6000; ++sweep) {
      sampler.sweep(priors, 1, sweep);
      ++visits[state_of(sampler)[0]];
    }
    EXPECT_LT(chi_square_excess(visits, weights), 4) << (sparse ? "sparse" : "dense");
  }
}

Texts random_texts(std::size_t vocabulary) {
  Random random(1, Stream::kTest);
  Texts texts(60);
  for (auto& words : texts) {
    words.resize(random.below(120));
    for (Id& word : words) word = static_cast<Id>(random.below(1 + random.below(vocabulary)));
  }
  return texts;
}

TEST_P(Gibbs, ThreadedSweepsKeepExactCountsAndRepeat) {
  using Cells = std::map<std::pair<std::size_t, Topic>, std::int64_t>;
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

    Cells words;
    Cells documents;
    std::vector<std::int64_t> totals(shape.topics);
    sampler.grid().for_each_token([&](std::size_t document, Id word, Topic topic) {
      ++words[{word, topic}];
      ++documents[{document, topic}];
      ++totals.at(topic);
    });
    Cells stored_words;
    Cells stored_documents;
    for (Id word = 0; word < 200; ++word) {
      sampler.for_each_topic_of_word(
          word, [&](Topic k, std::int32_t count) { stored_words[{word, k}] = count; });
    }
    for (std::size_t d = 0; d < texts.size(); ++d) {
      sampler.for_each_topic_of_document(
          d, [&](Topic k, std::int32_t count) { stored_documents[{d, k}] = count; });
    }
    EXPECT_EQ(stored_words, words);
    EXPECT_EQ(stored_documents, documents);
    EXPECT_EQ(sampler.totals(), totals);

    const CountHistograms counts = sampler.histograms();
    EXPECT_NEAR(log_likelihood_of_topics(counts, priors) + log_likelihood_of_words(counts, priors),
                log_joint(texts, state_of(sampler), priors, 200), 1e-6);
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
