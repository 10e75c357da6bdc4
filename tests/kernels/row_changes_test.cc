#include "kernels/row_changes.h"

#include "base/matrix.h"
#include "kernels/targets.h"

namespace firth {
namespace {

FIRTH_ON_EVERY_TARGET(Compression);

TEST_P(Compression, MergedChangesFollowTheRuleInEveryFormat) {
  constexpr std::size_t kColumns = 48;
  constexpr std::size_t kWidth = kColumns + 16;
  Random random(1, Stream::kTest);
  for (const bool compact : {false, true}) {
    for (const std::size_t copies : {1, 2, 7}) {
      const RowFormat format{kColumns, kWidth - kColumns, compact};
      Matrix<float> rows(copies + 3, kWidth);
      const std::span<float> row = rows[copies];
      const std::span<float> twin = rows[copies + 1];
      for (float& value : row) value = random.uniform() - 0.5F;
      std::string base(format.bytes(), 0);
      serialize_row(format, row.data(), nullptr, base.data());
      deserialize_row(format, base.data(), twin.data());
      for (std::size_t d = 0; d < kWidth; ++d) EXPECT_NEAR(twin[d], row[d], compact ? 0.002 : 0);
      std::ranges::copy(twin, row.begin());

      std::vector changes(copies, base);
      std::vector<const char*> serialized;
      std::vector<double> sum(kWidth);
      double squares = 0;
      for (std::size_t i = 0; i < copies; ++i) {
        for (std::size_t d = 0; d < kWidth; ++d) {
          const float change = 0.1F * random.uniform();
          rows[i][d] = row[d] + change;
          sum[d] += change;
          squares += d < kColumns ? change * change : 0;
        }
        serialize_row(format, rows[i].data(), base.data(), changes[i].data());
        serialized.push_back(changes[i].data());
      }
      double whole = 0;
      for (std::size_t d = 0; d < kColumns; ++d) whole += sum[d] * sum[d];
      const double agreement = copies > 1 ? (whole / squares - 1) / (copies - 1.0) : 0;
      const double factor = std::min(1.0, (2 - agreement * agreement / 2) * squares / whole);
      for (std::size_t d = 0; d < kWidth; ++d)
        sum[d] = row[d] + sum[d] * (d < kColumns ? factor : 1);

      merge_changes(format, serialized, true, row.data(), rows[copies + 2].data());
      for (std::size_t d = 0; d < kWidth; ++d) EXPECT_NEAR(row[d], sum[d], compact ? 0.002 : 1e-6);
    }
  }
}

}  // namespace
}  // namespace firth
