// What any chain of LDA must do, whichever device runs it.
#pragma once

#include "support/support.h"
#include "topics/chain.h"
#include "topics/reference.h"

namespace firth {

using Texts = std::vector<std::vector<Id>>;

inline EncodedText encode_texts(const Texts& texts) {
  File file = File::scratch(std::filesystem::temp_directory_path());
  for (std::vector<Id> words : texts) {
    words.push_back(kEndOfRecord);
    file.write(bytes_of(std::span(words)));
  }
  return EncodedText(std::move(file));
}

inline Texts random_texts(std::size_t vocabulary, std::size_t count = 60) {
  Random random(1, Stream::kTest);
  Texts texts(count);
  for (auto& words : texts) {
    words.resize(random.below(120));
    for (Id& word : words) word = static_cast<Id>(random.below(1 + random.below(vocabulary)));
  }
  return texts;
}

inline std::vector<Topic> state_of(const Chain& chain) {
  std::vector<Topic> state;
  chain.stream_topics([&](std::string_view bytes) {
    const std::span topics(reinterpret_cast<const Topic*>(bytes.data()),
                           bytes.size() / sizeof(Topic));
    state.insert(state.end(), topics.begin(), topics.end());
  });
  return state;
}

// Runs a new chain and compares how often it visits each state with the enumerated posterior.
inline void expect_posterior(Chain& chain, const Texts& texts, std::size_t vocabulary,
                             const Priors& priors, std::size_t sweeps,
                             std::span<const Seed> seeds = {}) {
  const std::size_t topics = priors.alpha.size();
  chain.start(1, {}, SeedPrior(seeds, topics));
  std::vector<Topic> state = state_of(chain);
  std::vector<double> posterior(static_cast<std::size_t>(std::pow(topics, state.size())));
  for (std::size_t code = 0; code < posterior.size(); ++code) {
    for (std::size_t i = 0, rest = code; i < state.size(); ++i, rest /= topics)
      state[i] = static_cast<Topic>(rest % topics);
    posterior[code] =
        std::exp(log_joint(texts, state, priors, static_cast<double>(vocabulary), seeds));
  }
  std::vector<double> visits(posterior.size());
  for (std::size_t sweep = 0; sweep < sweeps; ++sweep) {
    chain.sweep(priors, 1, sweep, true, {});
    if (sweep % 3 != 2) continue;  // The test's statistic assumes independent draws.
    std::size_t code = 0;
    state = state_of(chain);
    for (std::size_t i = state.size(); i-- > 0;) code = code * topics + state[i];
    ++visits[code];
  }
  EXPECT_LT(chi_square_excess(visits, posterior), 4);
}

// A word that is in many topics fills several vectors, which an enumerated corpus cannot do. The
// chain is new, with 53 topics and 40 words, and its text is the word 0.
inline void expect_conditional(Chain& chain, std::size_t sweeps) {
  Priors priors{.beta = 0.7};
  std::vector<Topic> topics;
  std::vector<std::uint32_t> counts;
  std::vector<double> weights;
  for (Topic k = 0; k < 53; ++k) {
    priors.alpha.push_back(0.2 + k % 7);
    const std::uint32_t count = k % 5;
    if (count > 0) topics.push_back(k);
    if (count > 0) counts.push_back(count);
    weights.push_back(priors.alpha[k] * (count + priors.beta) / (count + 40 * priors.beta));
  }
  chain.start(1, [&](Id word) { return word == 0 ? WordTopics{topics, counts} : WordTopics(); });
  std::vector<double> visits(weights.size());
  for (std::size_t sweep = 0; sweep < sweeps; ++sweep) {
    chain.sweep(priors, 1, sweep, true, {});
    ++visits[state_of(chain)[0]];
  }
  EXPECT_LT(chi_square_excess(visits, weights), 4);
}

// The counts are a recount of the assignments. Those of the documents show in the likelihood.
inline void expect_exact_counts(const Chain& chain, const Texts& texts, std::size_t vocabulary,
                                const Priors& priors) {
  using WordCells = std::map<std::pair<Id, Topic>, std::int64_t>;
  const std::vector<Topic> state = state_of(chain);
  WordCells recount;
  std::vector<std::int64_t> totals(priors.alpha.size());
  auto topic = state.begin();
  for (const auto& words : texts) {
    for (const Id word : words) {
      ++recount[{word, *topic}];
      ++totals.at(*topic++);
    }
  }
  WordCells stored;
  for (Id word = 0; word < vocabulary; ++word)
    chain.for_each_topic_of_word(word, [&](Topic k, std::int32_t n) { stored[{word, k}] = n; });
  EXPECT_EQ(stored, recount);
  EXPECT_EQ(chain.totals(), totals);
  const CountHistograms counts = chain.histograms();
  EXPECT_NEAR(log_likelihood_of_topics(counts, priors) + log_likelihood_of_words(counts, priors),
              log_joint(texts, state, priors, static_cast<double>(vocabulary)), 1e-5);
}

}  // namespace firth
