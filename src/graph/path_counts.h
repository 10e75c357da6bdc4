// The short paths between two nodes, which are the strongest signs of a missing edge: common
// neighbours, resource allocation (Zhou, Lü and Zhang, 2009), and L3 (Kovács et al., 2019).
#pragma once

#include <array>

#include "graph/graph.h"

namespace firth {

struct PathCounts {
  float common = 0;      // Paths of two steps.
  float allocation = 0;  // The same, each over the degree of its inner node.
  // Paths of three steps, each over its inner nodes' degrees, and over the roots of those.
  std::array<float, 2> three = {};
};

// Counts the paths from one node at a time, so each thread needs its own. It leaves out those
// through a hub, which say little and would take long.
class PathCounter {
 public:
  static constexpr std::size_t kMostDegree = 10'000;  // Of a node that is no hub.

  // The graph is undirected, and must outlive this.
  explicit PathCounter(const Graph& graph);

  void start_at(Id source);
  PathCounts to(Id target) const;
  // For all targets at once. Returns at least the nodes within three steps, which `counted` then
  // knows.
  std::span<const Id> count_all();
  const PathCounts& counted(Id target) const { return counts_[target]; }

 private:
  std::array<float, 2> weights_of(Id inner) const;
  PathCounts& reach(Id node);

  const Graph& graph_;
  Id source_ = 0;
  std::vector<PathCounts> counts_;
  std::vector<float> root_allocations_;  // As `allocation`, but over the root of the degree.
  std::vector<std::uint8_t> is_reached_;
  std::vector<Id> reached_;
};

}  // namespace firth
