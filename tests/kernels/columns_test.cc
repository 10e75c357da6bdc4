#include "base/range.h"
#include "cluster/communicator.h"
#include "kernels/targets.h"
#include "kernels/window.h"

namespace firth {
namespace {

FIRTH_ON_EVERY_TARGET(Columns);

// Twelve steps, of which each four in a row share no row, on some columns of 100 rows.
struct ColumnBatch {
  ColumnBatch(Range own, bool average, bool adagrad)
      : rows(100, padded<float>(own.size()) * (adagrad ? 2 : 1)) {
    for (Slot row = 0; row < rows.rows(); ++row) {
      Random random(row, Stream::kTest);
      random.skip(own.first);
      for (float& value : rows[row].first(own.size())) value = random.uniform() - 0.5F;
    }
    for (Slot i = 0; i < 16; ++i) inputs.push_back(i);
    for (std::uint32_t step = 0; step < 12; ++step) {
      const std::uint32_t first = 4 * (step % 4);
      steps.push_back({first, first + 1, first + 2 + step % 3, 2 + step});
      for (Slot o = 0; o < 2 + step; ++o) {
        outputs.push_back(20 + 5 * first + o);
        signs.push_back(o == 0 ? 1 : -1);
      }
    }
    const Rows all{rows.data(), rows.stride()};
    batch = {own.size(), all, all, inputs, outputs, signs, steps, 2, average, adagrad};
    batch.first_rate = 0.2F;
    batch.last_rate = 0.1F;
  }

  Matrix<float> rows;
  std::vector<Slot> inputs;
  std::vector<Slot> outputs;
  std::vector<std::int8_t> signs;
  std::vector<Step> steps;
  WindowBatch batch;
};

TEST_P(Columns, ABatchOnSlicesEqualsTheBatchInOneProcess) {
  constexpr std::size_t kDim = 53;
  for (const int mode : {0, 1, 2, 3}) {
    const ColumnBatch whole({0, kDim}, mode % 2 == 1, mode >= 2);
    const double loss = train_windows(whole.batch);
    Group::run_as_threads(3, [&](const Group& group) {
      const Communicator comm(group);
      const Range own = even_part(kDim, group.rank(), 3);
      const ColumnBatch slice(own, mode % 2 == 1, mode >= 2);
      const auto all_reduce = [&](std::span<float> scores) { comm.all_reduce(scores); };
      const std::vector<std::size_t> ends = {4, 5, 8, 12};
      EXPECT_NEAR(train_windows_by_columns(slice.batch, ends, all_reduce), loss, 1e-4 * loss);
      for (Slot row = 0; row < whole.rows.rows(); ++row) {
        for (std::size_t d = 0; d < own.size(); ++d)
          ASSERT_NEAR(slice.rows[row][d], whole.rows[row][own.first + d], 1e-4);
      }
    });
  }
}

}  // namespace
}  // namespace firth
