#include <numeric>

#include "graph/arc_sampler.h"
#include "graph/walker.h"
#include "support/support.h"

namespace firth {
namespace {

Graph small_graph(bool directed) {
  Edges edges = {{0, 1, 1}, {1, 2, 3}, {0, 2, 0.5}, {1, 3, 2},
                 {3, 4, 1}, {1, 4, 4}, {2, 0, 1},   {4, 1, 2}};
  merge_repeats(edges, directed);
  return make_graph(6, edges, directed, true);
}

std::vector<Id> walks_from(const Graph& graph, double p, double q, std::size_t length,
                           std::size_t each) {
  std::vector<Id> walks(graph.nodes() * each * (length + 1), kMaxKeys);
  for (std::size_t i = 0; i < graph.nodes() * each; ++i) walks[i * (length + 1)] = i / each;
  Random random(1, Stream::kTest);
  Walker(graph, {p, q}).walk(walks, length, random);
  return walks;
}

TEST(Walker, StepsMatchNode2vecsExactChances) {
  for (const bool directed : {false, true}) {
    const Graph graph = small_graph(directed);
    for (const auto& [p, q] : {std::pair(1.0, 1.0), {0.25, 4}, {4, 0.25}, {0.5, 0.5}, {1e4, 1e3}}) {
      std::map<std::pair<Id, Id>, std::vector<double>> seen;
      const std::vector<Id> walks = walks_from(graph, p, q, 3, 8000);
      for (std::size_t at = 0; at < walks.size(); at += 4) {
        if (walks[at + 2] == kMaxKeys) continue;
        ++seen.try_emplace({walks[at], walks[at + 1]}, 6).first->second[walks[at + 2]];
      }
      EXPECT_EQ(seen.size(), graph.targets.size());
      for (const auto& [step, counts] : seen) {
        const auto [previous, node] = step;
        std::vector<double> weights(6);
        for (auto arc = graph.offsets[node]; arc < graph.offsets[node + 1]; ++arc) {
          const Id next = graph.targets[arc];
          const bool near = std::ranges::count(graph[previous], next) > 0;
          weights[next] = graph.weights[arc] / (next == previous ? p : near ? 1 : q);
        }
        if (graph[node].size() == 1) {
          EXPECT_EQ(counts[graph[node][0]], std::reduce(counts.begin(), counts.end()));
        } else {
          EXPECT_LT(chi_square_excess(counts, weights), 7) << p << " " << q << " " << node;
        }
      }
    }
  }
}

// The walk has come from 0 to 1. The mean weights of the arcs of 1, 2 and 3 are 3, 3 and 4.
TEST(Walker, Node2vecPlusHeedsHowTightEdgesAre) {
  Edges edges = {{0, 1, 3}, {1, 2, 3}, {0, 2, 3}, {1, 3, 6},  {0, 3, 2},
                 {1, 4, 1}, {1, 5, 4}, {1, 6, 1}, {0, 6, 0.5}};
  merge_repeats(edges, false);
  const Graph graph = make_graph(7, edges, false, true);
  for (const double q : {0.25, 4.0}) {
    const double noise = std::min(1.0, 1 / q);
    const std::vector<double> weights = {3 / 2.0,  // Back.
                                         0,
                                         3,                    // Tightly joined to 0.
                                         6 * (1 + 1 / q) / 2,  // Half as tightly.
                                         noise,                // Loosely joined even to 1.
                                         4 / q,                // Away.
                                         noise};
    std::vector<Id> walks(4 * 30'000);
    Random random(1, Stream::kTest);
    Walker(graph, {2, q, true}).walk(walks, 3, random);
    std::vector<double> counts(7);
    for (std::size_t at = 0; at < walks.size(); at += 4)
      counts[walks[at + 2]] += walks[at + 1] == 1 ? 1 : 0;
    EXPECT_LT(chi_square_excess(counts, weights), 5) << q;
  }
}

TEST(Walker, ExpectedVisitsCountStepsByAttributes) {
  const Graph graph = small_graph(false);
  const std::vector<std::uint64_t> offsets = {0, 1, 1, 2, 4, 4, 6};
  const std::vector<Id> attributes = {0, 1, 0, 2, 0, 1};  // Only node 3 has attribute 2.
  const Walker walker(graph, {}, {offsets, attributes});
  std::vector<Id> walks(6 * 3000 * 7, kMaxKeys);
  for (std::size_t i = 0; i < walks.size() / 7; ++i) walks[7 * i] = i % 6;
  Random random(1, Stream::kTest);
  walker.walk(walks, 6, random);
  const std::vector<double> expected = walker.expected_visits(6);
  for (Id node = 0; node < 6; ++node)
    EXPECT_NEAR(static_cast<double>(std::ranges::count(walks, node)) / 3000, expected[node],
                0.04 * expected[node]);
  EXPECT_GT(expected[5], 1.5);  // It has no edge.
}

TEST(Walker, ExpectedVisitsAreThoseOfWalks) {
  const Graph graph = small_graph(true);
  std::vector<double> visits(6);
  for (const Id node : walks_from(graph, 1, 1, 30, 3000)) {
    if (node < 5) visits[node] += 1.0 / 3000;
  }
  const std::vector<double> expected = Walker(graph).expected_visits(30);
  for (Id node = 0; node < 6; ++node)
    EXPECT_NEAR(expected[node], visits[node], 0.05 * visits[node]);
}

TEST(Graph, LargerThanOneSortedRunIsMappedAndHasEachEdgeOnce) {
  constexpr Id kNodes = 600'000;
  const Folder folder;
  Edges edges{ScratchAllocator<Edge>(folder.path())};
  for (Id node = kNodes; node-- > 0;) edges.push_back({node, (node + 1) % kNodes, 1});
  for (Id node = 0; node < kNodes; ++node) edges.push_back({(node + 1) % kNodes, node, 2});
  EXPECT_EQ(merge_repeats(edges, false), kNodes);
  const Graph ring = make_graph(kNodes, edges, false, true);
  EXPECT_TRUE(ring.targets.get_allocator().maps(ring.targets.size()));
  EXPECT_EQ(std::ranges::count(ring.weights, 3), 2 * kNodes);
  EXPECT_THAT(copy_of(ring[77]), ElementsAre(76, 78));
  EXPECT_THROW(Edges(kNodes, ScratchAllocator<Edge>(folder / "absent")), FileError);
}

TEST(Graph, IsTheSameOnAnyNumberOfThreads) {
  constexpr Id kNodes = 700;
  Random random(1, Stream::kTest);
  Edges input(200'000);  // With many repeats, whose sums of weights depend on their order.
  for (Edge& edge : input)
    edge = {static_cast<Id>(random.below(kNodes / 2)),
            static_cast<Id>(kNodes / 2 + random.below(kNodes / 2)), 1 + random.uniform()};
  const auto build = [&](std::size_t threads) {
    Edges edges = input;
    merge_repeats(edges, false, threads);
    const Graph graph = make_graph(kNodes, edges, false, true, threads);
    return std::tuple(graph.offsets, graph.targets, graph.weights,
                      Walker(graph).expected_visits(3, threads));
  };
  EXPECT_TRUE(build(5) == build(1));
}

TEST(ArcSampler, RegionsTogetherFollowTheWeights) {
  constexpr Id kNodes = 15'000;
  Edges edges;
  for (Id node = 1; node < kNodes; ++node)
    edges.push_back({node - 1, node, static_cast<float>(node == 70 ? 30'000 : 1 + node % 3)});
  const Graph graph = make_graph(kNodes, edges, false, true);
  const ArcSampler sampler(graph);
  ASSERT_EQ(sampler.regions(), 3);
  std::vector<double> counts(kNodes);
  std::vector<double> weights(kNodes);
  for (const Edge& edge : edges) weights[edge.to] = edge.weight;
  Random random(1, Stream::kTest);
  std::vector<Id> sources(200'000);
  std::vector<Id> targets(sources.size());
  for (std::size_t region = 0; region < 3; ++region) {
    sampler.draw(region, sources, targets, random);
    for (std::size_t i = 0; i < sources.size(); ++i) {
      ASSERT_TRUE(graph.has_arc(sources[i], targets[i]));
      ++counts[std::max(sources[i], targets[i])];
    }
  }
  EXPECT_LT(chi_square_excess(counts, weights), 4);
}

}  // namespace
}  // namespace firth
