#include "kinds/graph/link_scores.h"

#include <algorithm>
#include <cmath>

#include "kinds/graph/link_model.h"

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

// The weights of every other pair score those between.
std::vector<double> cross_validated_scores(const LinkExamples& examples) {
  std::vector<double> scores(examples.features.size());
  for (const std::size_t half : {0, 1}) {
    const LinkWeights weights = examples.fit(1 - half, 2);
    for (std::size_t pair = half; pair < scores.size(); pair += 2)
      scores[pair] = weights.log_odds(examples.features[pair]);
  }
  return scores;
}

std::vector<double> common_neighbours(const Graph& graph, std::span<const Id> ends) {
  std::vector<double> shared;
  for (std::size_t at = 0; at + 1 < ends.size(); at += 2) {
    Id few = ends[at];
    Id many = ends[at + 1];
    if (graph.degree(few) > graph.degree(many)) std::swap(few, many);
    shared.push_back(static_cast<double>(
        std::ranges::count_if(graph[few], [&](Id other) { return graph.has_arc(many, other); })));
  }
  return shared;
}

}  // namespace

HeldOutResult fit_and_score_links(const ModelFile& model, const Corpus& corpus,
                                  std::size_t threads) {
  const LinkGraph graph(corpus.graph, model, true);
  LinkExamples examples;
  examples.add(graph, corpus.held_out, threads);
  const auto auc_of = [&](std::size_t feature) {
    std::vector<double> scores;
    scores.reserve(examples.features.size());
    for (const LinkFeatures& pair : examples.features) scores.push_back(pair[feature]);
    return area_under_curve(scores);
  };
  HeldOutResult result = {{{"edges", examples.signs.size() / 2},
                           {"auc", area_under_curve(cross_validated_scores(examples))},
                           {"cosine_auc", auc_of(kLinkCosine)},
                           {"common_neighbours_auc",
                            area_under_curve(common_neighbours(corpus.graph, corpus.held_out))}},
                          {{kLinksSection, examples.fit().json()}}};
  if (!graph.sides().empty()) result.scores["three_steps_auc"] = auc_of(kLinkThreeByRoots);
  return result;
}

}  // namespace firth
