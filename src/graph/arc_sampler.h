// Draws arcs in proportion to their weights, one region of the graph at a time. Regions weigh the
// same and follow the communities, so a rank that draws from a few of them needs few of the rows.
#pragma once

#include "base/alias_table.h"
#include "graph/graph.h"

namespace firth {

// Threads may share it.
class ArcSampler {
 public:
  explicit ArcSampler(const Graph& graph);

  std::size_t regions() const { return regions_.size(); }
  void draw(std::size_t region, std::span<Id> sources, std::span<Id> targets, Random& random) const;

 private:
  struct Region {
    std::vector<std::pair<Id, Id>> arcs;
    AliasTable table;
  };
  std::vector<Region> regions_;
};

}  // namespace firth
