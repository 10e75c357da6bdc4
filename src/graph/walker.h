// Random walks on the host.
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
  // past a dead end, are left as they are. Walks are interleaved, so that their cache misses
  // overlap.
  void walk(std::span<Id> walks, std::size_t length, Random& random) const;

  Transitions transitions() const;

 private:
  const Graph& graph_;
  ScratchVector<double> running_weights_;
  double p_;
  double q_;
};

// How often each node is met, in proportion, by unbiased walks of `length` from every node.
std::vector<double> expected_visits(const Graph& graph, std::size_t length);

}  // namespace firth
