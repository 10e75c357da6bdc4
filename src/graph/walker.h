// Random walks on the host.
#pragma once

#include "base/random.h"
#include "base/range.h"
#include "graph/attribute_steps.h"
#include "graph/graph.h"

namespace firth {

// A step back weighs 1/p times its edge, and a step away from the last node's neighbours 1/q.
struct WalkBias {
  double p = 1;
  double q = 1;
  bool plus = false;  // As in node2vec+.
};

// Threads may share it. The graph must outlive it.
class Walker {
 public:
  explicit Walker(const Graph& graph, WalkBias bias = {}, const NodeAttributes& attributes = {});

  bool can_leave(Id node) const { return !graph_[node].empty() || attributes_.share(node) > 0; }
  bool has_attributes() const { return !attributes_.empty(); }

  // `walks` has rows of `length` + 1, with a start in each first place. The last place, and those
  // past a dead end, are left as they are. Walks are interleaved, so that their cache misses
  // overlap.
  void walk(std::span<Id> walks, std::size_t length, Random& random) const;

  // How often each node is met, in proportion, by unbiased walks of `length`. Each node starts one.
  std::vector<double> expected_visits(std::size_t length, std::size_t threads = 1) const;

  Transitions transitions() const;

 private:
  void spread(std::span<const double> before, Range targets, std::span<double> now) const;

  const Graph& graph_;
  ScratchVector<double> running_weights_;
  WalkBias bias_;
  AttributeSteps attributes_;
};

}  // namespace firth
