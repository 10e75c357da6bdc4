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

}  // namespace firth
