#include "base/key_table.h"

#include "support/support.h"

namespace firth {
namespace {

TEST(KeyTable, NumbersKeysInOrderOfArrivalAsItGrows) {
  KeyTable table;
  for (Id i = 0; i < 5000; ++i) {
    ASSERT_EQ(table.add(std::to_string(i)), i);
    ASSERT_EQ(table.add(std::to_string(i / 2)), i / 2);
  }
  EXPECT_EQ(table.size(), 5000);
  EXPECT_EQ(table[4321], "4321");
  EXPECT_EQ(table.find("7"), 7);
  EXPECT_EQ(table.find("007"), std::nullopt);
  table.clear();
  EXPECT_EQ(table.find("7"), std::nullopt);
}

}  // namespace
}  // namespace firth
