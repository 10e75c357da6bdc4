#include "graph/attribute_steps.h"

#include <cmath>

namespace firth {

namespace {

// How much it says about a node that it is among the `holders` of an attribute: the inverse
// document frequency, scaled to lie from 0 to 1.
double specificity(std::size_t holders, std::size_t nodes) {
  return holders >= nodes ? 0 : 1 - std::log(std::max<std::size_t>(holders, 1)) / std::log(nodes);
}

}  // namespace

// An attribute weighs as the part of an edge that its specificity says, so one that half of the
// nodes have hardly turns a walk aside. However many a node has, they do not outweigh its edges.
AttributeSteps::AttributeSteps(const Graph& graph, const NodeAttributes& attributes) {
  constexpr double kMostEdges = 1.5;
  if (attributes.ids.empty()) return;
  Edges edges(graph.targets.get_allocator());
  for (Id node = 0; node < graph.nodes(); ++node) {
    for (const Id attribute : attributes[node]) edges.push_back({attribute, node});
  }
  merge_repeats(edges, true);
  holders_ = make_graph(std::ranges::max(attributes.ids) + std::size_t{1}, edges, true, false);

  for (Edge& edge : edges) {
    const std::size_t holders = holders_.degree(edge.from);
    edge = {edge.to, edge.from,
            holders < 2 ? 0 : static_cast<float>(specificity(holders, graph.nodes()))};
  }
  std::erase_if(edges, [](const Edge& edge) { return edge.weight == 0; });
  of_node_ = make_graph(graph.nodes(), edges, true, true);
  for (Id node = 0; node < graph.nodes(); ++node) {
    double total = 0;
    for (std::uint64_t arc = of_node_.offsets[node]; arc < of_node_.offsets[node + 1]; ++arc)
      running_weights_.push_back(total += of_node_.weights[arc]);
    total = std::min(total, kMostEdges);
    const auto degree = static_cast<double>(graph.degree(node));
    shares_.push_back(total == 0 ? 0 : static_cast<float>(total / (total + degree)));
  }
}

Id AttributeSteps::step(Id node, Random& random) const {
  const Transitions choices{of_node_.offsets.data(), of_node_.targets.data(),
                            of_node_.weights.data(), running_weights_.data()};
  const std::span<const Id> holders = holders_[choices.neighbour(node, random)];
  const Id other = holders[random.below(holders.size() - 1)];
  return other == node ? holders.back() : other;
}

void AttributeSteps::spread(std::span<const double> before, std::span<double> after) const {
  if (empty()) return;
  std::vector<double> for_each_holder(holders_.nodes());
  for (Id node = 0; node < of_node_.nodes(); ++node) {
    const std::uint64_t last = of_node_.offsets[node + 1];
    for (std::uint64_t arc = of_node_.offsets[node]; arc < last; ++arc) {
      const Id attribute = of_node_.targets[arc];
      const double walks = before[node] * shares_[node] * of_node_.weights[arc] /
                           running_weights_[last - 1] /
                           static_cast<double>(holders_.degree(attribute) - 1);
      for_each_holder[attribute] += walks;
      after[node] -= walks;  // No step returns to where it began.
    }
  }
  for (Id node = 0; node < of_node_.nodes(); ++node) {
    for (const Id attribute : of_node_[node]) after[node] += for_each_holder[attribute];
    after[node] = std::max(after[node], 0.0);
  }
}

}  // namespace firth
