// A graph in compressed sparse rows (CSR): each node's neighbours in order of their ids. An
// undirected edge is an arc in each direction.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "base/key_table.h"
#include "graph/transitions.h"
#include "io/scratch_vector.h"

namespace firth {

struct Edge {
  Id from;
  Id to;
  float weight = 1;
};

using Edges = ScratchVector<Edge>;

// The order in which `merge_repeats` leaves edges.
inline std::uint64_t ends_of(const Edge& edge) { return std::uint64_t{edge.from} << 32 | edge.to; }

// What is made from a graph, and has an element for each arc, uses the allocator of its `targets`.
struct Graph {
  // Its arcs will be mapped from files in that folder.
  static Graph in_scratch(const ScratchAllocator<Id>& scratch) {
    return {.targets = ScratchVector<Id>(scratch), .weights = ScratchVector<float>(scratch)};
  }

  std::vector<std::uint64_t> offsets;  // One more than there are nodes.
  ScratchVector<Id> targets;
  ScratchVector<float> weights;  // Of each arc, and positive; or empty, if all are 1.

  std::size_t nodes() const { return offsets.size() - 1; }
  std::span<const Id> operator[](Id node) const {
    return std::span(targets).subspan(offsets[node], offsets[node + 1] - offsets[node]);
  }
  std::size_t degree(Id node) const { return offsets[node + 1] - offsets[node]; }
  double weight(std::uint64_t arc) const { return weights.empty() ? 1 : weights[arc]; }

  bool has_arc(Id from, Id to) const {
    return find_id((*this)[from].data(), degree(from), to) != nullptr;
  }

  // Whether the three arrays agree with each other and with the number of nodes.
  bool is_sound(std::size_t expected_nodes) const;
};

// Leaves one of each edge, in order, with the sum of the weights. Returns how many were repeats.
std::uint64_t merge_repeats(Edges& edges, bool directed, std::size_t threads = 1);

// The edges are as `merge_repeats` leaves them. The arcs use their allocator.
Graph make_graph(std::size_t nodes, const Edges& edges, bool directed, bool weighted,
                 std::size_t threads = 1);

// The reverse of `make_graph`. The edges use the graph's allocator.
Edges edges_of(const Graph& graph, bool directed);

// A directed graph with every edge leading both ways.
Graph without_directions(const Graph& graph);

// All nodes, in an order that is random but always the same.
std::vector<Id> shuffled_nodes(const Graph& graph);

// All nodes, with those of one community side by side.
std::vector<Id> order_by_community(const Graph& graph);

}  // namespace firth
