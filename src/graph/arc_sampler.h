// LINE's edge sampling: draws arcs in proportion to their weights, one region of the graph at a
// time. Regions weigh the same and follow the communities, so a rank that draws from a few of them
// needs few of the rows.
#pragma once

#include "base/alias_table.h"
#include "graph/graph.h"

namespace firth {

// Threads may share it.
class ArcSampler {
 public:
  struct Region {
    std::span<const Id> ends;                 // The source and the target of each arc.
    std::span<const AliasCells::Cell> cells;  // Their alias table.
  };

  explicit ArcSampler(const Graph& graph);

  std::size_t regions() const { return starts_.size() - 1; }
  Region region(std::size_t number) const;
  void draw(std::size_t number, std::span<Id> sources, std::span<Id> targets, Random& random) const;

 private:
  std::vector<std::size_t> starts_ = {0};  // Of each region's arcs, and the end of the last.
  ScratchVector<Id> ends_;
  ScratchVector<AliasCells::Cell> cells_;
};

}  // namespace firth
