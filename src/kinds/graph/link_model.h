// The link model: a logistic regression that tells missing edges from as many random pairs.
#pragma once

#include "kinds/graph/link_features.h"

namespace firth {

inline const std::string kLinksSection = "links";  // Of the metadata, after --hold-out.

struct LinkWeights {
  float log_odds(const LinkFeatures& features) const;
  std::string json() const;

  LinkFeatures of_feature = {};
};

struct LinkExamples {
  // The first half of the pairs are edges that the graph is without, and the others are no edges.
  void add(const LinkGraph& graph, std::span<const Id> ends, std::size_t threads);
  // Takes every `step`th pair, from the `first`.
  LinkWeights fit(std::size_t first = 0, std::size_t step = 1) const;

  std::vector<LinkFeatures> features;
  std::vector<float> signs;
};

// A model's whole graph, with the weights that --hold-out fitted. Without those, it fits weights
// now. They cannot use the vectors, which were trained on every edge.
class LinkModel {
 public:
  LinkModel(const ModelFile& model, std::size_t threads, const Monitor& monitor);

 private:
  Graph arcs_;

 public:
  const LinkWeights weights;
  const LinkGraph graph;
};

}  // namespace firth
