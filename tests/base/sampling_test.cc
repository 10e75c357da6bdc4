#include <map>

#include "base/alias_table.h"
#include "support/support.h"

namespace firth {
namespace {

TEST(Random, DependsOnEveryCoordinateAndNothingElse) {
  const std::uint64_t first = Random(1, Stream::kBlock, 2, 3).next();
  EXPECT_EQ(first, Random(1, Stream::kBlock, 2, 3).next());
  EXPECT_NE(first, Random(2, Stream::kBlock, 2, 3).next());
  EXPECT_NE(first, Random(1, Stream::kBlockOrder, 2, 3).next());
  EXPECT_NE(first, Random(1, Stream::kBlock, 3, 2).next());
  EXPECT_NE(first, Random(1, Stream::kBlock, 2, 4).next());
}

TEST(Random, ShufflesIntoEveryOrderEqually) {
  Random random(1, Stream::kTest);
  std::map<std::string, double> seen;
  for (int i = 0; i < 24'000; ++i) {
    std::string order = "abcd";
    random.shuffle(std::span(order));
    ++seen[order];
  }
  std::vector<double> counts;
  counts.reserve(seen.size());
  for (const auto& [order, count] : seen) counts.push_back(count);
  ASSERT_EQ(counts.size(), 24);
  EXPECT_LT(chi_square_excess(counts, std::vector(24, 1.0)), 4);
}

TEST(AliasTable, MatchesItsWeights) {
  std::vector<double> weights = {0, 500, 0};
  for (int rank = 1; rank <= 200; ++rank) weights.push_back(100.0 / rank);
  const AliasTable table(weights);
  Random random(1, Stream::kTest);
  std::vector<double> counts(weights.size());
  for (int i = 0; i < 400'000; ++i) ++counts.at(table.draw(random));
  EXPECT_LT(chi_square_excess(counts, weights), 4);
  weights[1] = 530;
  EXPECT_GT(chi_square_excess(counts, weights), 4) << "the test could not see a fault";
}

}  // namespace
}  // namespace firth
