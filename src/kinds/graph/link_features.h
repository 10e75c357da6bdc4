// What the link model sees of a pair of nodes: their degrees, the short paths between them, and the
// cosine of their vectors. None of it changes when the vectors are rotated.
#pragma once

#include <optional>

#include "graph/path_counts.h"
#include "graph/sides.h"
#include "model/vector_tables.h"

namespace firth {

enum LinkFeature : std::uint8_t {
  kLinkConstant,
  kLinkCosine,
  kLinkReverse,  // 1 if an arc leads the other way.
  kLinkCommon,   // These four are as in `PathCounts`.
  kLinkAllocation,
  kLinkThree,
  kLinkThreeByRoots,
  // Three for each end: its degree, the square of that, and its arcs in the link's direction.
  kLinkSource,
  kLinkTarget = kLinkSource + 3,
  kLinkFeatures = kLinkTarget + 3,
};

// Counts are given as logarithms.
using LinkFeatures = std::array<float, kLinkFeatures>;

// Threads may share it. The graph and the model must outlive it.
class LinkGraph {
 public:
  // `arcs` are between the model's nodes. Without `vectors`, every cosine is 0.
  LinkGraph(const Graph& arcs, const ModelFile& model, bool vectors);

  const Graph& undirected() const { return both_ways_ ? *both_ways_ : arcs_; }
  std::span<const Side> sides() const { return sides_; }  // Empty unless it is bipartite.
  bool may_link(Id source, Id target) const;
  bool is_linked(Id source, Id target) const;

  // The features of a pair are the sum of `of_node` for each end, and of `of_pair`.
  LinkFeatures of_node(Id node, bool as_target) const;
  LinkFeatures of_pair(Id source, Id target, const PathCounts& paths) const;  // But the cosine.
  std::span<const float> vector(Id node) const;  // Empty if it is untrained, or of no use.

  // `ends` are a source and a target for each pair. `visit` is called on any thread.
  void for_each_pair(std::span<const Id> ends, std::size_t threads,
                     const std::function<void(std::size_t pair, const LinkFeatures&)>& visit) const;

 private:
  const Graph& arcs_;
  std::vector<Side> sides_;
  bool directed_ = false;  // A bipartite graph never is, since its sides say all.
  std::optional<Graph> both_ways_;
  std::vector<std::uint32_t> arcs_in_;  // Of each node, if directed.
  std::optional<TensorView<float>> vectors_;
  std::span<const std::uint8_t> trained_;
};

}  // namespace firth
