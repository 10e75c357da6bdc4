#include "eval/pairs.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/parse.h"
#include "formats/entries.h"
#include "model/word_vectors.h"
#include "search/neighbours.h"

namespace firth {
namespace {

// Equal values share the mean of their ranks.
std::vector<double> ranks(const std::vector<double>& values) {
  std::vector<double> sorted = values;
  std::ranges::sort(sorted);
  std::vector<double> result;
  for (const double value : values) {
    const auto [first, last] = std::ranges::equal_range(sorted, value);
    result.push_back(static_cast<double>((first - sorted.begin()) + (last - sorted.begin())) / 2);
  }
  return result;
}

std::optional<double> correlation(std::vector<double> a, std::vector<double> b) {
  for (std::vector<double>* values : {&a, &b}) {
    if (std::ranges::adjacent_find(*values, std::not_equal_to()) == values->end())
      return std::nullopt;
    const double mean =
        std::accumulate(values->begin(), values->end(), 0.0) / static_cast<double>(values->size());
    for (double& value : *values) value -= mean;
  }
  const auto dot = [](const auto& x, const auto& y) {
    return std::inner_product(x.begin(), x.end(), y.begin(), 0.0);
  };
  return dot(a, b) / std::sqrt(dot(a, a) * dot(b, b));
}

}  // namespace

PairScore score_pairs(const ModelFile& model, const Path& path, const Monitor& monitor) {
  PairScore score;
  std::vector<double> ratings;
  std::vector<double> cosines;
  read_entries(path, "two words and a rating", monitor, [&](const Fields& fields) {
    if (fields.size() != 3 || fields[0].starts_with('#')) return false;
    std::string number = fields[2];
    std::ranges::replace(number, ',', '.');  // Ratings are small, so a comma is a decimal one.
    const auto rating = parse_number<double>(number);
    if (!rating || !std::isfinite(*rating)) return false;
    ++score.pairs;
    const auto a = find_vector(model, fields[0]);
    const auto b = find_vector(model, fields[1]);
    if (a && b) {
      ratings.push_back(*rating);
      cosines.push_back(cosine(*a, *b));
    }
    return true;
  });
  score.covered = ratings.size();
  score.spearman = correlation(ranks(ratings), ranks(cosines));
  score.pearson = correlation(ratings, cosines);
  return score;
}

}  // namespace firth
