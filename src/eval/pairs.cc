#include "eval/pairs.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/parse.h"
#include "eval/caseless_keys.h"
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

struct RatedPair {
  std::string first;
  std::string second;
  double rating;
};

std::optional<double> rating_in(std::string cell) {
  std::ranges::replace(cell, ',', '.');  // Ratings are small, so a comma is a decimal one.
  const auto rating = parse_number<double>(cell);
  return rating && std::isfinite(*rating) ? rating : std::nullopt;
}

// In a file with more than three columns, such as SimLex-999 as published, the rating is the first
// number after the two words, which may follow the row's number.
std::vector<RatedPair> read_pairs(const Path& path, const Monitor& monitor) {
  std::vector<RatedPair> plain;
  std::vector<RatedPair> wide;
  std::size_t width = 0;
  std::size_t words = 0;
  std::size_t column = 0;
  read_entries(path, "two words and a rating", monitor, [&](const Fields& fields) {
    if (fields.size() < 3 || fields[0].starts_with('#')) return false;
    if (fields.size() == 3) {
      const auto rating = wide.size() > 1 ? std::nullopt : rating_in(fields[2]);
      if (rating) plain.push_back({fields[0], fields[1], *rating});
      return rating.has_value();
    }
    if (!plain.empty()) return false;
    if (wide.empty()) {
      width = fields.size();
      words = parse_integer(fields[0]) && !rating_in(fields[2]) ? 1 : 0;
      for (column = words + 2; column < width && !rating_in(fields[column]);) ++column;
    }
    const auto rating =
        fields.size() == width && column < width ? rating_in(fields[column]) : std::nullopt;
    if (rating) wide.push_back({fields[words], fields[words + 1], *rating});
    return rating.has_value();
  });
  // One wide line above plain ones is a title.
  if (!plain.empty() && !wide.empty())
    warn(monitor, "{}: took the line that has {} for a heading", path.string(),
         excerpt(wide[0].first));
  if (!plain.empty()) return plain;
  warn(monitor, "{} has {} columns, and the ratings were taken from column {}", path.string(),
       width, column + 1);
  return wide;
}

}  // namespace

PairScore score_pairs(const ModelFile& model, const Path& path, const Monitor& monitor) {
  const std::vector<RatedPair> pairs = read_pairs(path, monitor);
  const CaselessKeys keys(model, model.size());
  PairScore score{.pairs = pairs.size()};
  std::vector<double> ratings;
  std::vector<double> cosines;
  for (const RatedPair& pair : pairs) {
    const auto a = find_vector(model, keys.first_spelling(pair.first));
    const auto b = find_vector(model, keys.first_spelling(pair.second));
    if (!a || !b) continue;
    ratings.push_back(pair.rating);
    cosines.push_back(cosine(*a, *b));
  }
  score.covered = ratings.size();
  score.spearman = correlation(ranks(ratings), ranks(cosines));
  score.pearson = correlation(ratings, cosines);
  return score;
}

}  // namespace firth
