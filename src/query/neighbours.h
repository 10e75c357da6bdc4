// Exact nearest neighbours by cosine, for many queries in one pass over the vectors.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/model_file.h"

namespace firth {

// Its direction is the sum of the unit vectors of `plus`, less those of `minus` (3CosAdd).
struct Question {
  std::vector<Id> plus;
  std::vector<Id> minus;
};

struct Match {
  Id id;
  float score;
};

// For each question, the `top` best among the model's first `among` keys, best first and ties by
// id. The question's own keys and untrained keys are left out.
std::vector<std::vector<Match>> find_neighbours(const ModelFile& model,
                                                std::span<const Question> questions,
                                                std::size_t top, std::size_t among,
                                                std::size_t threads);

double cosine(std::span<const float> a, std::span<const float> b);

}  // namespace firth
