#include "eval/held_out.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/workers.h"
#include "eval/regression.h"
#include "kernels/nearest.h"
#include "model/vector_tables.h"
#include "search/neighbours.h"
#include "topics/inference.h"

namespace firth {
namespace {

using HeldOutScores = std::map<std::string, double>;

constexpr std::size_t kRecommended = 10;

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

HeldOutScores score_links(const ModelFile& model, const Corpus& corpus, std::size_t threads) {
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

HeldOutScores score_next_items(const ModelFile& model, const Corpus& corpus, std::size_t threads) {
  HeldOutScores scores = {
      {"hit_rate", 0}, {"ndcg", 0}, {"popular_hit_rate", 0}, {"popular_ndcg", 0}};
  const auto credit = [&](const std::string& prefix, std::size_t place) {
    scores[prefix + "hit_rate"] += 1;
    scores[prefix + "ndcg"] += 1 / std::log2(place + 2);
  };
  std::vector<Question> questions;
  std::vector<Id> wanted;
  double users = 0;
  for (std::span<const Id> rest = corpus.held_out; rest.size() > 2; ++users) {
    const auto end = std::find(rest.begin() + 2, rest.end() - 1, kEndOfRecord);
    std::vector<Id> seen(rest.begin(), end - 1);
    const Id before = seen.back();
    const Id last = end[-1];
    rest = {end + 1, rest.end()};
    std::ranges::sort(seen);
    seen.erase(std::ranges::unique(seen).begin(), seen.end());
    if (last >= model.size() || std::ranges::binary_search(seen, last)) continue;
    // Keys are in order of popularity.
    const std::size_t place = last - (std::ranges::lower_bound(seen, last) - seen.begin());
    if (place < kRecommended) credit("popular_", place);
    if (before >= model.size()) continue;
    questions.push_back({.plus = {before}, .unwanted = std::move(seen)});
    wanted.push_back(last);
  }
  const auto answers = find_neighbours(model, questions, kRecommended, {model.size()}, threads);
  for (std::size_t q = 0; q < answers.size(); ++q) {
    const auto hit = std::ranges::find(answers[q], wanted[q], &Match::id);
    if (hit != answers[q].end()) credit("", hit - answers[q].begin());
  }
  for (auto& [name, score] : scores) score /= users;
  scores["users"] = users;
  return scores;
}

// By document completion: the half that was trained on gives a document's proportions.
HeldOutScores score_tokens(const ModelFile& model, const Corpus& corpus) {
  const TopicTables tables(model);
  double sum = 0;
  double tokens = 0;
  double documents = 0;
  std::optional<WordProbability> probability;
  std::size_t document = 0;
  for (const Id word : corpus.held_out) {
    if (word >= model.size() || document >= tables.document_count()) {
      probability.reset();
      ++document;
      continue;
    }
    if (!probability) {
      probability.emplace(tables, tables.proportions(document));
      ++documents;
    }
    sum += std::log((*probability)(word));
    ++tokens;
  }
  return {{"documents", documents},
          {"tokens", tokens},
          {"perplexity", std::exp(-sum / std::max(1.0, tokens))}};
}

}  // namespace

HeldOutScores score_held_out(const ModelFile& model, const Corpus& corpus, std::size_t threads) {
  if (model.kind() == kTopicsKind) return score_tokens(model, corpus);
  return model.kind() == kGraphKind ? score_links(model, corpus, threads)
                                    : score_next_items(model, corpus, threads);
}

std::uint64_t held_out_bytes(const Corpus& corpus, std::string_view kind, std::size_t dim) {
  if (corpus.held_out.empty()) return 0;
  const std::uint64_t pairs = kind == kGraphKind ? corpus.held_out.size() / 2 : 0;
  return (corpus.vocabulary.size() * dim + pairs * padded<float>(2 * dim + 2)) * sizeof(float);
}

}  // namespace firth
