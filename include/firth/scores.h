// The results of evaluating a model. A score is unset when nothing could be scored.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace firth {

struct AnalogyScore {
  std::string section;
  std::uint64_t questions = 0;
  std::uint64_t covered = 0;  // Questions whose four words are all among the keys searched.
  std::uint64_t correct = 0;
  std::optional<double> accuracy;  // Of the covered questions.
};

struct AnalogyScores {
  AnalogyScore total;
  std::vector<AnalogyScore> sections;
};

struct PairScore {
  std::uint64_t pairs = 0;
  std::uint64_t covered = 0;  // Pairs whose two words are both in the model.
  std::optional<double> spearman;
  std::optional<double> pearson;
};

struct LabelScore {
  std::uint64_t keys = 0;
  std::uint64_t covered = 0;       // Keys that have a trained vector.
  std::uint64_t labels = 0;        // Distinct ones, among those keys.
  std::optional<double> micro_f1;  // With one label for each key, it is the accuracy.
  std::optional<double> macro_f1;
};

// Of a topic's ten most frequent words. Higher is better.
struct Coherence {
  double npmi = 0;
  double umass = 0;
  std::uint64_t words = 0;  // Fewer than ten in a small topic. Under two, the scores mean nothing.
  std::uint64_t missing_words = 0;  // Those that the reference texts lack.
  // The mean share that this topic has of each word's probabilities in all the topics.
  double exclusivity = 0;
};

struct TopicScores {
  std::vector<Coherence> topics;
  // The rest is for held-out texts.
  std::uint64_t tokens = 0;  // Without the model's stop words.
  std::uint64_t tokens_known = 0;
  std::uint64_t tokens_scored = 0;   // Every second known token.
  std::optional<double> perplexity;  // By document completion.
};

}  // namespace firth
