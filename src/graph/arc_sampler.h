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
    std::vector<Id> ends;  // The source and the target of each arc.
    AliasTable table;
  };

  explicit ArcSampler(const Graph& graph);

  std::size_t regions() const { return regions_.size(); }
  const Region& region(std::size_t number) const { return regions_[number]; }
  void draw(std::size_t region, std::span<Id> sources, std::span<Id> targets, Random& random) const;

 private:
  std::vector<Region> regions_;
};

}  // namespace firth
