#include "graph/hold_out.h"

#include <numeric>

#include "base/fail.h"
#include "base/random.h"

namespace firth {

std::vector<Id> hold_out_edges(Edges& edges, std::size_t nodes, std::uint64_t seed) {
  const std::size_t wanted = std::min<std::size_t>((edges.size() + 9) / 10, 50'000);
  std::vector<std::uint64_t> degrees(nodes);
  for (const Edge& edge : edges) ++degrees[edge.from], ++degrees[edge.to];
  ScratchVector<std::size_t> order(edges.size(), edges.get_allocator());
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

void add_non_edges(std::vector<Id>& ends, const Edges& edges, std::size_t nodes,
                   std::uint64_t seed) {
  ScratchVector<std::pair<Id, Id>> linked(edges.get_allocator());
  linked.reserve(edges.size() + ends.size() / 2);
  std::vector<bool> has_edge(nodes);
  for (const Edge& edge : edges) {
    linked.emplace_back(std::minmax(edge.from, edge.to));
    has_edge[edge.from] = has_edge[edge.to] = true;
  }
  for (std::size_t at = 0; at < ends.size(); at += 2)
    linked.emplace_back(std::minmax(ends[at], ends[at + 1]));
  std::ranges::sort(linked);
  std::vector<Id> candidates;
  for (Id node = 0; node < nodes; ++node) {
    if (has_edge[node]) candidates.push_back(node);
  }

  Random random(seed, Stream::kHoldOut, 1);
  const std::size_t wanted = 2 * ends.size();
  for (std::size_t tries = 100 * wanted; ends.size() < wanted; --tries) {
    if (tries == 0) fail<DataError>("--hold-out needs pairs of nodes that no edge joins");
    const Id a = candidates[random.below(candidates.size())];
    const Id b = candidates[random.below(candidates.size())];
    if (a != b && !std::ranges::binary_search(linked, std::pair<Id, Id>(std::minmax(a, b))))
      ends.insert(ends.end(), {a, b});
  }
}

}  // namespace firth
