#include "graph/arc_sampler.h"

namespace firth {
namespace {

// A region has more arcs than a block draws, so that a block seldom repeats one.
constexpr std::size_t kLeastArcs = 8192;
constexpr std::size_t kMostRegions = 64;

}  // namespace

ArcSampler::ArcSampler(const Graph& graph)
    : ends_(graph.targets.get_allocator()), cells_(graph.targets.get_allocator()) {
  const std::size_t count =
      std::clamp<std::size_t>(graph.targets.size() / kLeastArcs, 1, kMostRegions);
  double total = 0;
  for (std::uint64_t arc = 0; arc < graph.targets.size(); ++arc) total += graph.weight(arc);
  const double quota = total / static_cast<double>(count);

  ends_.reserve(2 * (graph.targets.size() + count));
  cells_.reserve(graph.targets.size() + count);
  std::vector<double> weights;
  const auto close_region = [&] {
    const AliasTable table(weights);
    cells_.insert(cells_.end(), table.view().cells, table.view().cells + weights.size());
    starts_.push_back(cells_.size());
    weights.clear();
  };
  double room = quota;
  for (const Id node : order_by_community(graph)) {
    for (std::uint64_t arc = graph.offsets[node]; arc < graph.offsets[node + 1]; ++arc) {
      // An arc that straddles a border is on both sides, with a part of its weight.
      for (double left = graph.weight(arc); left > 0;) {
        const bool fills = left >= room && regions() + 1 < count;
        ends_.insert(ends_.end(), {node, graph.targets[arc]});
        weights.push_back(fills ? room : left);
        left -= weights.back();
        room = fills ? quota : room - weights.back();
        if (fills) close_region();
      }
    }
  }
  close_region();
}

ArcSampler::Region ArcSampler::region(std::size_t number) const {
  const std::size_t first = starts_[number];
  const std::size_t arcs = starts_[number + 1] - first;
  return {std::span(ends_).subspan(2 * first, 2 * arcs), std::span(cells_).subspan(first, arcs)};
}

void ArcSampler::draw(std::size_t number, std::span<Id> sources, std::span<Id> targets,
                      Random& random) const {
  const auto [ends, cells] = region(number);
  const AliasCells table{cells.data(), cells.size()};
  for (Id& arc : targets) arc = table.resolve(random.next());
  for (std::size_t i = 0; i < targets.size(); ++i) {
    const std::size_t arc = targets[i];
    sources[i] = ends[2 * arc];
    targets[i] = ends[2 * arc + 1];
  }
}

}  // namespace firth
