#include "kernels/bags.h"

#include "kernels/targets.h"

namespace firth {
namespace {

FIRTH_ON_EVERY_TARGET(BagKernel);

TEST_P(BagKernel, PoolsWeightedSumsAndScattersTheirChanges) {
  const std::vector<std::uint32_t> offsets = {0, 3, 4};
  const std::vector<Slot> members = {0, 2, 3, 1};
  const std::vector<float> weights = {0.5F, 2, -1, 0.25F};
  const std::vector<float> gains = {2, 0.5F, 1, 1};  // The first bag then moves by its change.
  for (const std::size_t dim : {1, 24, 100, 300}) {
    const std::size_t state = padded<float>(dim);
    Matrix<float> rows(8, 2 * state);  // The table's four, and the scratch rows.
    Random random(1, Stream::kTest);
    for (std::size_t row = 0; row < 4; ++row) {
      for (std::size_t d = 0; d < dim; ++d) rows[row][d] = rows[row][state + d] = random.uniform();
    }
    const auto from = [&](std::size_t row) { return Rows{rows[row].data(), rows.stride()}; };
    const auto sum = [&](std::size_t d) { return 0.5F * rows[0][d] + 2 * rows[2][d] - rows[3][d]; };
    const BagBatch batch = {dim, true, from(0), offsets, members, weights, gains, from(4), from(6)};
    pool_bags(batch);
    const float other_state = rows[2][state];
    for (std::size_t d = 0; d < dim; ++d) {
      ASSERT_NEAR(rows[4][d], sum(d), 1e-6);
      ASSERT_EQ(rows[5][d], rows[1][d] / 4);
      ASSERT_EQ(rows[4][state + d], rows[0][state + d]);
      rows[4][d] += static_cast<float>(d % 7);
      rows[4][state + d] += 3;
    }
    scatter_changes(batch);
    for (std::size_t d = 0; d < dim; ++d) {
      ASSERT_NEAR(sum(d), rows[4][d], 1e-5);
      ASSERT_NEAR(rows[0][state + d], rows[4][state + d], 1e-6);
    }
    EXPECT_EQ(rows[2][state], other_state);
  }
}

}  // namespace
}  // namespace firth
