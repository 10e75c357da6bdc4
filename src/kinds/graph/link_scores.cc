#include "kinds/graph/link_scores.h"

#include <algorithm>
#include <cmath>

#include "base/workers.h"
#include "eval/regression.h"
#include "kernels/nearest.h"
#include "model/vector_tables.h"
#include "search/neighbours.h"

namespace firth {
namespace {

// The chance that one of the first half of the scores beats one of the second. A tie counts half.
double area_under_curve(std::vector<double> scores) {
  const auto middle = scores.begin() + std::ssize(scores) / 2;
  std::sort(middle, scores.end());
  double wins = 0;
  for (const double score : std::span(scores.begin(), middle)) {
    const auto [first, last] = std::equal_range(middle, scores.end(), score);
    wins += static_cast<double>((first - middle) + (last - middle)) / 2;
  }
  return wins / std::pow(middle - scores.begin(), 2);
}

// As in node2vec's paper, a regression scores a pair: by the cosine, and by the products and sums
// of its unit vectors' coordinates. It is fitted to every other pair, and scores those between.
std::vector<double> regression_scores(const TensorView<float>& vectors, std::span<const Id> ends,
                                      std::size_t threads) {
  const std::size_t pairs = ends.size() / 2;
  Matrix<float> features(pairs, 2 * vectors.width() + 2);
  Matrix<float> units(2, vectors.width());
  for (std::size_t pair = 0; pair < pairs; ++pair) {
    for (const std::size_t end : {0, 1}) copy_unit(vectors.row(ends[2 * pair + end]), units[end]);
    std::ranges::transform(units[0], units[1], features[pair].begin(), std::multiplies());
    std::ranges::transform(units[0], units[1], features[pair].begin() + vectors.width(),
                           std::plus());
    // The weight makes the penalty spare the cosine, which is all that a few pairs can fit.
    features[pair][2 * vectors.width()] =
        10 * padded_dot(units[0].data(), {units[1].data(), units.stride()});
    features[pair].back() = 1;
  }
  std::vector<double> scores(pairs);
  for_each_index(2, threads, [&](std::size_t half) {
    std::vector<std::size_t> known;
    std::vector<float> signs;
    for (std::size_t pair = half; pair < pairs; pair += 2) {
      known.push_back(pair);
      signs.push_back(pair < pairs / 2 ? 1 : -1);
    }
    const std::vector<float> weights = fit_logistic(features, known, signs);
    for (std::size_t pair = 1 - half; pair < pairs; pair += 2)
      scores[pair] = padded_dot(features[pair].data(), weights);
  });
  return scores;
}

}  // namespace

std::map<std::string, double> score_links(const ModelFile& model, const Corpus& corpus,
                                          std::size_t threads) {
  const TensorView<float> vectors = vector_table(model);
  const Graph& graph = corpus.graph;
  std::vector<double> cosines;
  std::vector<double> shared;
  for (std::size_t at = 0; at + 1 < corpus.held_out.size(); at += 2) {
    Id few = corpus.held_out[at];
    Id many = corpus.held_out[at + 1];
    if (graph[few].size() > graph[many].size()) std::swap(few, many);
    cosines.push_back(cosine(vectors.row(few), vectors.row(many)));
    shared.push_back(static_cast<double>(
        std::ranges::count_if(graph[few], [&](Id other) { return graph.has_arc(many, other); })));
  }
  return {{"edges", cosines.size() / 2},
          {"auc", area_under_curve(regression_scores(vectors, corpus.held_out, threads))},
          {"cosine_auc", area_under_curve(cosines)},
          {"common_neighbours_auc", area_under_curve(shared)}};
}

}  // namespace firth
