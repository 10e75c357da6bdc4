#include "graph/path_counts.h"

#include <cmath>

namespace firth {

PathCounter::PathCounter(const Graph& graph)
    : graph_(graph),
      counts_(graph.nodes()),
      root_allocations_(graph.nodes()),
      is_reached_(graph.nodes()) {}

std::array<float, 2> PathCounter::weights_of(Id inner) const {
  if (graph_.degree(inner) > kMostDegree) return {};
  const float inverse = 1 / static_cast<float>(graph_.degree(inner));
  return {inverse, std::sqrt(inverse)};
}

inline PathCounts& PathCounter::reach(Id node) {
  if (is_reached_[node] == 0) {
    is_reached_[node] = 1;
    reached_.push_back(node);
  }
  return counts_[node];
}

void PathCounter::start_at(Id source) {
  for (const Id node : reached_) {
    counts_[node] = {};
    root_allocations_[node] = 0;
    is_reached_[node] = 0;
  }
  reached_.clear();
  source_ = source;
  for (const Id inner : graph_[source]) {
    const auto [inverse, root] = weights_of(inner);
    if (inverse == 0) continue;
    for (const Id node : graph_[inner]) {
      PathCounts& counts = reach(node);
      ++counts.common;
      counts.allocation += inverse;
      root_allocations_[node] += root;
    }
  }
}

PathCounts PathCounter::to(Id target) const {
  PathCounts paths = {counts_[target].common, counts_[target].allocation};
  for (const Id inner : graph_[target]) {
    if (counts_[inner].common == 0) continue;
    const auto [inverse, root] = weights_of(inner);
    paths.three[0] += counts_[inner].allocation * inverse;
    paths.three[1] += root_allocations_[inner] * root;
  }
  return paths;
}

std::span<const Id> PathCounter::count_all() {
  const std::size_t two_steps_away = reached_.size();
  std::size_t arcs = 0;
  for (const Id inner : reached_) arcs += graph_.degree(inner);
  // Where most nodes are met many times, it is faster not to note which.
  const bool reaches_all = arcs > 16 * graph_.nodes();
  for (Id node = 0; reaches_all && node < graph_.nodes(); ++node) reach(node);
  for (std::size_t i = 0; i < two_steps_away; ++i) {
    const Id inner = reached_[i];
    const auto [inverse, root] = weights_of(inner);
    if (inverse == 0) continue;
    const std::span<const Id> targets = graph_[inner];
    if (!reaches_all) std::ranges::for_each(targets, [this](Id node) { reach(node); });
    const std::array flow = {counts_[inner].allocation * inverse, root_allocations_[inner] * root};
    for (const Id node : targets) {
      std::array<float, 2>& three = counts_[node].three;
      three = {three[0] + flow[0], three[1] + flow[1]};
    }
  }
  for (const Id neighbour : graph_[source_]) reach(neighbour);
  return reached_;
}

}  // namespace firth
