#include "graph/hold_out.h"

#include <array>
#include <numeric>

namespace firth {

std::vector<Edge> hold_out_edges(Edges& edges, std::size_t nodes, std::size_t most,
                                 std::uint64_t seed,
                                 const std::function<bool(const Edge&)>& may_take) {
  std::vector<std::uint64_t> degrees(nodes);
  for (const Edge& edge : edges) ++degrees[edge.from], ++degrees[edge.to];
  ScratchVector<std::size_t> order(edges.size(), edges.get_allocator());
  std::iota(order.begin(), order.end(), 0);
  if (may_take) std::erase_if(order, [&](std::size_t edge) { return !may_take(edges[edge]); });
  Random(seed, Stream::kHoldOut).shuffle(std::span(order));

  const std::size_t wanted = std::min<std::size_t>((order.size() + 9) / 10, most);
  std::vector<Edge> taken;
  for (std::size_t i = 0; i < order.size() && taken.size() < wanted; ++i) {
    Edge& edge = edges[order[i]];
    if (degrees[edge.from] < 2 || degrees[edge.to] < 2) continue;
    --degrees[edge.from], --degrees[edge.to];
    taken.push_back(edge);
    edge.weight = 0;
  }
  std::erase_if(edges, [](const Edge& edge) { return edge.weight == 0; });
  return taken;
}

std::vector<Id> with_non_edges(const Graph& graph, std::span<const Edge> held_out,
                               std::span<const Side> sides, std::uint64_t seed) {
  std::vector<Id> ends;
  std::vector<std::pair<Id, Id>> hidden;
  for (const Edge& edge : held_out) {
    ends.insert(ends.end(), {edge.from, edge.to});
    hidden.emplace_back(std::minmax(edge.from, edge.to));
  }
  std::ranges::sort(hidden);
  std::vector<bool> reached(graph.nodes());
  for (const Id target : graph.targets) reached[target] = true;
  std::array<std::vector<Id>, 2> candidates;  // For each end.
  for (Id node = 0; node < graph.nodes(); ++node) {
    if (!reached[node] && graph[node].empty()) continue;
    if (sides.empty() || sides[node] == Side::kLeft) candidates[0].push_back(node);
    if (sides.empty() || sides[node] == Side::kRight) candidates[1].push_back(node);
  }

  if (candidates[0].empty() || candidates[1].empty()) return {};
  Random random(seed, Stream::kHoldOut, 1);
  const std::size_t wanted = 2 * ends.size();
  for (std::size_t tries = 100 * wanted; ends.size() < wanted; --tries) {
    if (tries == 0) return {};
    const Id a = candidates[0][random.below(candidates[0].size())];
    const Id b = candidates[1][random.below(candidates[1].size())];
    if (a != b && !graph.has_arc(a, b) && !graph.has_arc(b, a) &&
        !std::ranges::binary_search(hidden, std::pair<Id, Id>(std::minmax(a, b))))
      ends.insert(ends.end(), {a, b});
  }
  return ends;
}

}  // namespace firth
