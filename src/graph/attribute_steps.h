// Nodes' attributes as a second way to walk: from a node to one of its attributes, and on to
// another node that has it. Nodes with like attributes then meet in walks, as neighbours do.
#pragma once

#include "base/random.h"
#include "graph/graph.h"

namespace firth {

// A view of each node's attributes, by their numbers, in compressed sparse rows.
struct NodeAttributes {
  std::span<const std::uint64_t> offsets;  // One more than there are nodes; or empty.
  std::span<const Id> ids;

  std::span<const Id> operator[](Id node) const {
    return ids.subspan(offsets[node], offsets[node + 1] - offsets[node]);
  }
};

// Threads may share it.
class AttributeSteps {
 public:
  AttributeSteps(const Graph& graph, const NodeAttributes& attributes);

  bool empty() const { return shares_.empty(); }
  // The chance that a step from the node goes by way of an attribute.
  double share(Id node) const { return empty() ? 0 : shares_[node]; }
  const Graph& of_node() const { return of_node_; }
  const Graph& holders() const { return holders_; }
  Id step(Id node, Random& random) const;
  // Adds to `after` where such steps take the walks that are at each node `before`.
  void spread(std::span<const double> before, std::span<double> after) const;

 private:
  Graph of_node_;  // To the attributes that another node has too, weighted by their specificity.
  Graph holders_;  // From each attribute to its nodes.
  std::vector<double> running_weights_;
  std::vector<float> shares_;
};

}  // namespace firth
