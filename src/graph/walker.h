// Random walks. node2vec's steps (Grover and Leskovec, 2016) are drawn by rejection, as in
// KnightKing (Yang et al., 2019), so nothing is stored for each pair of edges.
#pragma once

#include "base/random.h"
#include "graph/graph.h"

namespace firth {

// Threads may share it. The graph must outlive it.
class Walker {
 public:
  // A step back weighs 1/p times its edge, and a step away from the last node's neighbours 1/q.
  Walker(const Graph& graph, double p, double q);

  // `walks` has rows of `length` + 1, with a start in each first place. The last place, and those
  // past a dead end, are left as they are. Walks advance side by side, so that their cache misses
  // overlap.
  void walk(std::span<Id> walks, std::size_t length, Random& random) const;

 private:
  Id neighbour(Id node, Random& random) const;
  Id biased_neighbour(Id previous, Id node, Random& random) const;
  Id scan_neighbours(Id previous, Id node, Random& random) const;
  double bias(Id previous, Id next) const;

  const Graph& graph_;
  std::vector<double> running_weights_;  // Summed within each row.
  // The three biases, over the largest.
  double back_;
  double near_;
  double away_;
};

// How often each node is met, in proportion, by unbiased walks of `length` from every node.
std::vector<double> expected_visits(const Graph& graph, std::size_t length);

}  // namespace firth
