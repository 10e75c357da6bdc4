#include "graph/hold_out.h"

#include <numeric>

#include "base/fail.h"
#include "base/random.h"

namespace firth {

std::vector<Id> hold_out_edges(std::vector<Edge>& edges, std::size_t nodes, std::uint64_t seed) {
  const std::size_t wanted = std::min<std::size_t>((edges.size() + 9) / 10, 50'000);
  std::vector<std::uint64_t> degrees(nodes);
  for (const Edge& edge : edges) ++degrees[edge.from], ++degrees[edge.to];
  std::vector<std::size_t> order(edges.size());
  std::iota(order.begin(), order.end(), 0);
  Random(seed, Stream::kHoldOut).shuffle(std::span(order));

  std::vector<Id> ends;
  for (std::size_t i = 0; i < order.size() && ends.size() < 2 * wanted; ++i) {
    Edge& edge = edges[order[i]];
    if (degrees[edge.from] < 2 || degrees[edge.to] < 2) continue;
    --degrees[edge.from], --degrees[edge.to];
    ends.insert(ends.end(), {edge.from, edge.to});
    edge.weight = 0;
  }
  if (ends.empty()) fail<DataError>("--hold-out found no edge that both of its nodes can spare");
  std::erase_if(edges, [](const Edge& edge) { return edge.weight == 0; });
  return ends;
}

void add_non_edges(std::vector<Id>& ends, std::span<const Edge> edges, std::uint64_t seed) {
  std::vector<std::pair<Id, Id>> linked;
  std::vector<Id> nodes;
  for (const Edge& edge : edges) {
    linked.emplace_back(std::minmax(edge.from, edge.to));
    nodes.insert(nodes.end(), {edge.from, edge.to});
  }
  for (std::size_t at = 0; at < ends.size(); at += 2)
    linked.emplace_back(std::minmax(ends[at], ends[at + 1]));
  std::ranges::sort(linked);
  std::ranges::sort(nodes);
  nodes.erase(std::ranges::unique(nodes).begin(), nodes.end());

  Random random(seed, Stream::kHoldOut, 1);
  const std::size_t wanted = 2 * ends.size();
  for (std::size_t tries = 100 * wanted; ends.size() < wanted; --tries) {
    if (tries == 0) fail<DataError>("--hold-out needs pairs of nodes that no edge joins");
    const Id a = nodes[random.below(nodes.size())];
    const Id b = nodes[random.below(nodes.size())];
    if (a != b && !std::ranges::binary_search(linked, std::pair<Id, Id>(std::minmax(a, b))))
      ends.insert(ends.end(), {a, b});
  }
}

}  // namespace firth
