// Questions for a search, and their exact nearest neighbours by cosine.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "model/model_file.h"
#include "search/top_matches.h"

namespace firth {

// Its direction is the sum of the unit vectors of `plus`, less those of `minus` (3CosAdd), plus
// `offset`.
struct Question {
  std::vector<Id> plus;
  std::vector<Id> minus;
  std::vector<float> offset;  // Or empty.
  std::vector<Id> unwanted;   // In order.

  // Adds `sign` times the vector, scaled to length one, to the offset.
  void add_unit(std::span<const float> vector, float sign);
};

// The keys that a search looks at: the first `count`, or those in `ids`, which are in order.
struct Among {
  std::size_t count;
  std::span<const Id> ids;

  Id operator[](std::size_t i) const { return ids.empty() ? static_cast<Id>(i) : ids[i]; }
  bool has(Id id) const { return ids.empty() ? id < count : std::ranges::binary_search(ids, id); }
};

using Answers = std::vector<std::vector<Match>>;  // For each question, best first.

// For each question, the `top` best keys, best first and ties by id. Untrained keys, and those
// that the question names, are left out.
Answers find_neighbours(const ModelFile& model, std::span<const Question> questions,
                        std::size_t top, Among among, std::size_t threads);

double cosine(std::span<const float> a, std::span<const float> b);

}  // namespace firth
