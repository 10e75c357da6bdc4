#include "graph/graph.h"

#include <limits>
#include <numeric>

#include "base/random.h"

namespace firth {
namespace {

// A stable merge sort whose spare array is in scratch too, and which goes through both in order.
void sort_edges(Edges& edges) {
  constexpr std::size_t kSortedOnHeap = 1 << 20;
  const auto part = [&](std::size_t first, std::size_t count) {
    first = std::min(first, edges.size());
    return std::span(edges).subspan(first, std::min(count, edges.size() - first));
  };
  const auto before = [](const Edge& a, const Edge& b) { return ends_of(a) < ends_of(b); };
  for (std::size_t first = 0; first < edges.size(); first += kSortedOnHeap)
    std::ranges::stable_sort(part(first, kSortedOnHeap), before);
  Edges merged(edges.size() > kSortedOnHeap ? edges.size() : 0, edges.get_allocator());
  for (std::size_t run = kSortedOnHeap; run < edges.size(); run *= 2) {
    for (std::size_t first = 0; first < edges.size(); first += 2 * run)
      std::ranges::merge(part(first, run), part(first + run, run), &merged[first], before);
    edges.swap(merged);
  }
}

}  // namespace

bool Graph::is_sound(std::size_t expected_nodes) const {
  return offsets.size() == expected_nodes + 1 && offsets.front() == 0 &&
         offsets.back() == targets.size() && !targets.empty() && std::ranges::is_sorted(offsets) &&
         std::ranges::max(targets) < expected_nodes &&
         (weights.empty() || weights.size() == targets.size()) &&
         std::ranges::all_of(weights, [](float each) { return each > 0; });
}

std::uint64_t merge_repeats(Edges& edges, bool directed) {
  for (Edge& edge : edges) {
    if (!directed && edge.from > edge.to) std::swap(edge.from, edge.to);
  }
  sort_edges(edges);
  std::size_t kept = 0;
  for (const Edge edge : edges) {
    if (kept > 0 && ends_of(edges[kept - 1]) == ends_of(edge)) {
      float& weight = edges[kept - 1].weight;
      weight = std::min(weight + edge.weight, std::numeric_limits<float>::max());
    } else {
      edges[kept++] = edge;
    }
  }
  const std::uint64_t repeats = edges.size() - kept;
  edges.resize(kept);
  return repeats;
}

// A node meets its smaller neighbours first, as the far end of their edges, so each row is sorted.
Graph make_graph(std::size_t nodes, const Edges& edges, bool directed, bool weighted) {
  const auto for_each_arc = [&](const auto& visit) {
    for (const Edge& edge : edges) {
      visit(edge.from, edge.to, edge.weight);
      if (!directed) visit(edge.to, edge.from, edge.weight);
    }
  };
  Graph graph = Graph::in_scratch(edges.get_allocator());
  graph.offsets.resize(nodes + 1);
  for_each_arc([&](Id from, Id, float) { ++graph.offsets[from + 1]; });
  std::partial_sum(graph.offsets.begin(), graph.offsets.end(), graph.offsets.begin());
  graph.targets.resize(graph.offsets.back());
  graph.weights.resize(weighted ? graph.targets.size() : 0);
  std::vector<std::uint64_t> next = graph.offsets;
  for_each_arc([&](Id from, Id to, float weight) {
    if (weighted) graph.weights[next[from]] = weight;
    graph.targets[next[from]++] = to;
  });
  return graph;
}

Edges edges_of(const Graph& graph, bool directed) {
  Edges edges(graph.targets.get_allocator());
  edges.reserve(graph.targets.size() / (directed ? 1 : 2));
  for (Id node = 0; node < graph.nodes(); ++node) {
    for (std::uint64_t arc = graph.offsets[node]; arc < graph.offsets[node + 1]; ++arc) {
      if (directed || node < graph.targets[arc])
        edges.push_back({node, graph.targets[arc], static_cast<float>(graph.weight(arc))});
    }
  }
  return edges;
}

Graph without_directions(const Graph& graph) {
  Edges edges = edges_of(graph, true);
  merge_repeats(edges, false);
  return make_graph(graph.nodes(), edges, false, !graph.weights.empty());
}

// Label propagation (Raghavan, Albert and Kumara, 2007): each node in turn takes the label that
// most of its neighbours have.
std::vector<Id> order_by_community(const Graph& graph) {
  constexpr int kSweeps = 5;
  std::vector<Id> order(graph.nodes());
  std::iota(order.begin(), order.end(), 0);
  std::vector<Id> labels = order;
  Random(0, Stream::kNodeOrder).shuffle(std::span(order));
  std::vector<std::uint32_t> votes(graph.nodes());
  for (int sweep = 0; sweep < kSweeps; ++sweep) {
    for (const Id node : order) {
      Id best = labels[node];
      for (const Id other : graph[node]) {
        if (++votes[labels[other]] > votes[best]) best = labels[other];
      }
      for (const Id other : graph[node]) votes[labels[other]] = 0;
      labels[node] = best;
    }
  }
  std::ranges::stable_sort(order, {}, [&](Id node) { return labels[node]; });
  return order;
}

}  // namespace firth
