#include "graph/graph.h"

#include <bit>
#include <limits>
#include <numeric>
#include <ranges>

#include "base/matrix.h"
#include "base/random.h"
#include "base/range.h"
#include "base/workers.h"

namespace firth {
namespace {

constexpr auto kEdgeOrder = [](const Edge& a, const Edge& b) { return ends_of(a) < ends_of(b); };

// Writes the part `own` of the stable merge of two sorted runs.
void merge_part(std::span<const Edge> left, std::span<const Edge> right, Range own, Edge* merged) {
  // How many of the merge's first `count` edges are from the left run.
  const auto from_left = [&](std::size_t count) -> std::size_t {
    const std::size_t least = count - std::min(count, right.size());
    const auto tried = std::views::iota(least, std::min(count, left.size()));
    const auto is_taken = [&](std::size_t i) { return !kEdgeOrder(right[count - i - 1], left[i]); };
    return least + (std::ranges::partition_point(tried, is_taken) - tried.begin());
  };
  const Range lefts = {from_left(own.first), from_left(own.last)};
  std::ranges::merge(left.subspan(lefts.first, lefts.size()),
                     right.subspan(own.first - lefts.first, own.size() - lefts.size()),
                     merged + own.first, kEdgeOrder);
}

// A stable merge sort whose spare array is in scratch too, and which goes through both in order.
void sort_edges(Edges& edges, std::size_t threads) {
  constexpr std::size_t kMostOnHeap = 1 << 20;  // For all the threads together.
  const std::size_t length =
      std::max<std::size_t>(divide_up(std::min(edges.size(), kMostOnHeap), threads), 1 << 14);
  const std::size_t parts = divide_up(edges.size(), length);
  const auto stretch = [&](std::size_t first, std::size_t count) {
    first = std::min(first, edges.size());
    return std::span(edges).subspan(first, std::min(count, edges.size() - first));
  };
  for_each_index(parts, threads, [&](std::size_t part) {
    std::ranges::stable_sort(stretch(part * length, length), kEdgeOrder);
  });
  Edges merged(parts > 1 ? edges.size() : 0, edges.get_allocator());
  for (std::size_t run = length; run < edges.size(); run *= 2) {
    for_each_index(parts, threads, [&](std::size_t part) {
      const std::size_t first = part * length / (2 * run) * (2 * run);
      const std::size_t start = part * length - first;
      merge_part(stretch(first, run), stretch(first + run, run),
                 {start, start + stretch(part * length, length).size()}, &merged[first]);
    });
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

std::uint64_t merge_repeats(Edges& edges, bool directed, std::size_t threads) {
  for (Edge& edge : edges) {
    if (!directed) edge = {std::min(edge.from, edge.to), std::max(edge.from, edge.to), edge.weight};
  }
  sort_edges(edges, threads);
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
// Every thread passes over all the edges, which is quick, and places the arcs of its own nodes.
Graph make_graph(std::size_t nodes, const Edges& edges, bool directed, bool weighted,
                 std::size_t threads) {
  constexpr Id kNodesSideBySide = 64;
  const std::size_t parts = std::bit_floor(std::min(threads, 1 + (edges.size() >> 16)));
  const auto for_each_arc = [&](const auto& visit) {
    for_each_index(parts, threads, [&](std::size_t part) {
      const auto owns = [&](Id node) { return (node / kNodesSideBySide & (parts - 1)) == part; };
      for (const Edge& edge : edges) {
        if (owns(edge.from)) visit(edge.from, edge.to, edge.weight);
        if (!directed && owns(edge.to)) visit(edge.to, edge.from, edge.weight);
      }
    });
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

std::vector<Id> shuffled_nodes(const Graph& graph) {
  std::vector<Id> order(graph.nodes());
  std::iota(order.begin(), order.end(), 0);
  Random(0, Stream::kNodeOrder).shuffle(std::span(order));
  return order;
}

// Label propagation (Raghavan, Albert and Kumara, 2007): each node in turn takes the label that
// most of its neighbours have.
std::vector<Id> order_by_community(const Graph& graph) {
  constexpr int kSweeps = 5;
  std::vector<Id> order = shuffled_nodes(graph);
  std::vector<Id> labels(graph.nodes());
  std::iota(labels.begin(), labels.end(), 0);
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
