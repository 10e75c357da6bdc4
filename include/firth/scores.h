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
  std::optional<double>
      commonest_micro_f1;  // A baseline, which gives each key the commonest labels.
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

// Counts of pairs of a text and a label. A ratio of nothing is 0.
struct PrecisionRecall {
  std::uint64_t given = 0;  // By the labelled texts.
  std::uint64_t predicted = 0;
  std::uint64_t correct = 0;

  double precision() const { return ratio(correct, predicted); }
  double recall() const { return ratio(correct, given); }
  double f1() const { return ratio(2 * correct, given + predicted); }

 private:
  static double ratio(std::uint64_t part, std::uint64_t whole) {
    return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
  }
};

struct ClassifierScores {
  struct Label : PrecisionRecall {
    std::string label;
  };
  struct Threshold : PrecisionRecall {
    double threshold;
  };
  struct Confusion {
    std::string given;  // The text's first label.
    std::string predicted;
    std::uint64_t texts;
  };

  std::uint64_t texts = 0;
  double precision_at_1 = 0;  // The share of the texts whose likeliest label is one of their own.
  double commonest_precision_at_1 = 0;  // A baseline: the same for the model's commonest label.
  // The mean gap between the likeliest label's probability and its precision, in ten bins.
  double calibration_error = 0;

  // These three are of the labels that `top` and `threshold` let through.
  PrecisionRecall overall;
  double macro_f1 = 0;
  std::vector<Label> labels;  // Those that were given or predicted, most often given first.

  std::vector<Confusion> confusions;  // The 100 commonest.
  std::vector<Threshold> thresholds;  // Of all the labels that reach 0.05, 0.1 and so on.
};

}  // namespace firth
