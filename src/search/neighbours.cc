#include "search/neighbours.h"

#include <cmath>

#include "kernels/nearest.h"
#include "search/exact_search.h"

namespace firth {

void Question::add_unit(std::span<const float> vector, float sign) {
  Matrix<float> unit(1, vector.size());
  copy_unit(vector, unit[0]);
  offset.resize(vector.size());
  for (std::size_t i = 0; i < offset.size(); ++i) offset[i] += sign * unit[0][i];
}

Answers find_neighbours(const ModelFile& model, std::span<const Question> questions,
                        std::size_t top, Among among, std::size_t threads) {
  const KeyRows keys(model, {}, among);
  ProgressCounter progress(Progress::Stage::kSearching, keys.among().count * questions.size());
  return search_exactly(keys, questions, top, threads, progress);
}

double cosine(std::span<const float> a, std::span<const float> b) {
  double dot = 0;
  double squares_a = 0;
  double squares_b = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    dot += double{a[i]} * b[i];
    squares_a += double{a[i]} * a[i];
    squares_b += double{b[i]} * b[i];
  }
  return dot == 0 ? 0 : dot / std::sqrt(squares_a * squares_b);
}

}  // namespace firth
