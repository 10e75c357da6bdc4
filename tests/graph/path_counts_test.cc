#include "graph/path_counts.h"

#include <cmath>

#include "support/support.h"

namespace firth {
namespace {

PathCounts paths_by_enumeration(const Graph& graph, Id source, Id target) {
  PathCounts paths;
  for (const Id first : graph[source]) {
    const float inverse = 1 / static_cast<float>(graph.degree(first));
    for (const Id second : graph[first]) {
      if (second == target) ++paths.common, paths.allocation += inverse;
      if (!graph.has_arc(second, target)) continue;
      const float both = inverse / static_cast<float>(graph.degree(second));
      paths.three = {paths.three[0] + both, paths.three[1] + std::sqrt(both)};
    }
  }
  return paths;
}

TEST(PathCounter, AgreesWithEnumerationInSparseAndDenseGraphs) {
  constexpr Id kNodes = 40;
  for (const std::size_t count : {45, 600}) {
    Random random(count, Stream::kTest);
    Edges edges;
    while (edges.size() < count) {
      const Edge edge = {static_cast<Id>(random.below(kNodes)),
                         static_cast<Id>(random.below(kNodes))};
      if (edge.from != edge.to) edges.push_back(edge);
    }
    merge_repeats(edges, false);
    const Graph graph = make_graph(kNodes, edges, false, false);
    PathCounter counter(graph);
    for (Id source = 0; source < kNodes; ++source) {
      counter.start_at(source);
      const std::span<const Id> reached = counter.count_all();
      for (Id target = 0; target < kNodes; ++target) {
        const PathCounts wanted = paths_by_enumeration(graph, source, target);
        ASSERT_TRUE(wanted.common + wanted.three[0] == 0 ||
                    std::ranges::count(reached, target) == 1);
        for (const PathCounts& found : {counter.to(target), counter.counted(target)}) {
          ASSERT_EQ(found.common, wanted.common);
          ASSERT_NEAR(found.allocation, wanted.allocation, 1e-4);
          ASSERT_THAT(found.three, testing::Pointwise(testing::FloatNear(1e-3F), wanted.three));
        }
      }
    }
  }
}

TEST(PathCounter, LeavesOutHubs) {
  constexpr Id kLeaves = PathCounter::kMostDegree + 1;
  Edges edges = {{1, 2}, {2, 3}};
  for (Id leaf = 1; leaf <= kLeaves; ++leaf) edges.push_back({0, leaf});
  merge_repeats(edges, false);
  const Graph graph = make_graph(kLeaves + 1, edges, false, false);
  PathCounter counter(graph);
  counter.start_at(1);
  EXPECT_EQ(counter.to(3).common, 1);
  EXPECT_THAT(counter.count_all(), testing::UnorderedElementsAre(0, 1, 2, 3));
}

}  // namespace
}  // namespace firth
