#include "graph/arc_sampler.h"

namespace firth {
namespace {

// A region has more arcs than a block draws, so that a block seldom repeats one.
constexpr std::size_t kLeastArcs = 8192;
constexpr std::size_t kMostRegions = 64;

}  // namespace

ArcSampler::ArcSampler(const Graph& graph) {
  const std::size_t count =
      std::clamp<std::size_t>(graph.targets.size() / kLeastArcs, 1, kMostRegions);
  double total = 0;
  for (std::uint64_t arc = 0; arc < graph.targets.size(); ++arc) total += graph.weight(arc);
  const double quota = total / static_cast<double>(count);

  std::vector<Id> ends;
  std::vector<double> weights;
  const auto close_region = [&] {
    regions_.push_back({ends, AliasTable(weights)});
    ends.clear();
    weights.clear();
  };
  double room = quota;
  for (const Id node : order_by_community(graph)) {
    for (std::uint64_t arc = graph.offsets[node]; arc < graph.offsets[node + 1]; ++arc) {
      // An arc that straddles a border is on both sides, with a part of its weight.
      for (double left = graph.weight(arc); left > 0;) {
        const bool fills = left >= room && regions_.size() + 1 < count;
        ends.insert(ends.end(), {node, graph.targets[arc]});
        weights.push_back(fills ? room : left);
        left -= weights.back();
        room = fills ? quota : room - weights.back();
        if (fills) close_region();
      }
    }
  }
  close_region();
}

void ArcSampler::draw(std::size_t region, std::span<Id> sources, std::span<Id> targets,
                      Random& random) const {
  const auto& [ends, table] = regions_[region];
  table.draw(targets, random);
  for (std::size_t i = 0; i < targets.size(); ++i) {
    const std::size_t arc = targets[i];
    sources[i] = ends[2 * arc];
    targets[i] = ends[2 * arc + 1];
  }
}

}  // namespace firth
