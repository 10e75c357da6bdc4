#include "kernels/hot_rows-inl.h"
#include "support/support.h"

namespace firth {
namespace {

using HWY_NAMESPACE::HotRows;

TEST(HotRows, AreCopiedAndRareRowsAreNot) {
  Matrix<float> rows(1001, 16);
  std::vector<float*> mentions;
  for (std::size_t i = 1; i <= 1000; ++i)
    mentions.insert(mentions.end(), {rows[0].data(), rows[i].data()});
  rows[0][3] = 7;
  const HotRows hot(mentions, 16, 0);
  EXPECT_NE(mentions[0], rows[0].data());
  EXPECT_EQ(mentions[0][3], 7);
  for (std::size_t i = 0; i < 1000; ++i) {
    ASSERT_EQ(mentions[2 * i], mentions[0]);
    ASSERT_EQ(mentions[2 * i + 1], rows[i + 1].data());
  }
}

TEST(HotRows, AChangeIsCutByWhatOthersMovedItsWayButStateAddsUp) {
  for (const auto& [theirs, merged] : {std::pair(0.0F, 4.0F), {1, 4}, {9, 9}, {-3, 1}}) {
    Matrix<float> rows(1, 32);
    const std::span row = rows[0];
    std::vector<float*> mentions(100, row.data());
    HotRows hot(mentions, 16, 16);
    mentions[0][0] = mentions[0][16] = 4;
    row[0] = theirs;
    row[1] = row[16] = 2;
    hot.merge();
    EXPECT_EQ(row[0], merged);
    EXPECT_EQ(row[1], 2);
    EXPECT_EQ(row[16], 6);
  }
}

}  // namespace
}  // namespace firth
