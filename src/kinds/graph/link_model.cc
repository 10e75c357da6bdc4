#include "kinds/graph/link_model.h"

#include <cmath>
#include <numeric>

#include "eval/regression.h"
#include "graph/hold_out.h"
#include "json/json.h"
#include "kinds/graph/graph_tables.h"

namespace firth {
namespace {

struct FeatureInfo {
  const char* name;
  float scale;  // The fit multiplies it by this, so that a larger one is penalised less.
};

constexpr std::array<FeatureInfo, kLinkFeatures> kFeatureInfos = {{{"constant", 3},
                                                                   {"cosine", 3},
                                                                   {"reverse", 1},
                                                                   {"common_neighbours", 0.2F},
                                                                   {"resource_allocation", 0.2F},
                                                                   {"three_steps", 0.2F},
                                                                   {"three_steps_by_roots", 0.2F},
                                                                   {"source_degree", 0.2F},
                                                                   {"source_degree_squared", 0.05F},
                                                                   {"source_arcs", 0.2F},
                                                                   {"target_degree", 0.2F},
                                                                   {"target_degree_squared", 0.05F},
                                                                   {"target_arcs", 0.2F}}};

LinkWeights stored_link_weights(const ModelFile& model) {
  Json section = model.section(kLinksSection);
  LinkWeights weights;
  for (std::size_t i = 0; i < kLinkFeatures; ++i) {
    const Json& weight = section[kFeatureInfos[i].name];
    if (!weight.is_number() || std::abs(weight.get<double>()) > 1e6)
      model.fail_damaged("its link model is malformed");
    weights.of_feature[i] = weight.get<float>();
  }
  return weights;
}

// A small graph can spare few edges at a time, so it takes several turns.
LinkWeights fit_without_vectors(const Graph& arcs, const ModelFile& model, std::size_t threads) {
  constexpr std::size_t kEdges = 3000;
  constexpr std::uint64_t kMostTurns = 30;
  const bool directed = stored_graph_options(model).directed;
  LinkExamples examples;
  for (std::uint64_t turn = 0; turn < kMostTurns && examples.signs.size() < 2 * kEdges; ++turn) {
    Edges edges = edges_of(arcs, directed);
    const std::vector<Edge> hidden = hold_out_edges(edges, arcs.nodes(), kEdges, turn);
    const Graph rest = make_graph(arcs.nodes(), edges, directed, false);
    const LinkGraph graph(rest, model, false);
    const std::vector<Id> ends = with_non_edges(rest, hidden, graph.sides(), turn);
    if (ends.empty()) {
      fail<DataError>("the graph of {} shows nothing about missing links: {}", model.name(),
                      hidden.empty() ? "each edge is the only one of a node"
                                     : "nearly all its nodes are joined");
    }
    examples.add(graph, ends, threads);
  }
  return examples.fit();
}

}  // namespace

float LinkWeights::log_odds(const LinkFeatures& features) const {
  return std::transform_reduce(features.begin(), features.end(), of_feature.begin(), 0.0F);
}

std::string LinkWeights::json() const {
  Json section;
  for (std::size_t i = 0; i < kLinkFeatures; ++i) section[kFeatureInfos[i].name] = of_feature[i];
  return json_text(section);
}

void LinkExamples::add(const LinkGraph& graph, std::span<const Id> ends, std::size_t threads) {
  const std::size_t first = features.size();
  const std::size_t pairs = ends.size() / 2;
  signs.resize(first + pairs / 2, 1);
  signs.resize(first + pairs, -1);
  features.resize(first + pairs);
  graph.for_each_pair(ends, threads, [&](std::size_t pair, const LinkFeatures& own) {
    features[first + pair] = own;
  });
}

LinkWeights LinkExamples::fit(std::size_t first, std::size_t step) const {
  Matrix<float> scaled(features.size(), kLinkFeatures);
  std::vector<std::size_t> rows;
  std::vector<float> own_signs;
  for (std::size_t row = first; row < features.size(); row += step) {
    std::ranges::transform(features[row], kFeatureInfos, scaled[row].begin(), std::multiplies(), {},
                           &FeatureInfo::scale);
    rows.push_back(row);
    own_signs.push_back(signs[row]);
  }
  LinkWeights weights;
  std::ranges::transform(fit_logistic(scaled, rows, own_signs), kFeatureInfos,
                         weights.of_feature.begin(), std::multiplies(), {}, &FeatureInfo::scale);
  return weights;
}

LinkModel::LinkModel(const ModelFile& model, std::size_t threads, const Monitor& monitor)
    : arcs_(stored_graph(model)),
      weights(model.metadata().contains(kLinksSection)
                  ? stored_link_weights(model)
                  : fit_without_vectors(arcs_, model, threads)),
      graph(arcs_, model, weights.of_feature[kLinkCosine] != 0) {
  if (!model.metadata().contains(kLinksSection) &&
      !stored_graph_options(model).attributes.empty()) {
    warn(monitor, "{} was trained without --hold-out, so only its edges count, not its attributes",
         model.name());
  }
}

}  // namespace firth
