#include <gtest/gtest.h>

#include "base/fail.h"

namespace firth {
namespace {

TEST(Messages, WordsAgreeWithTheirCount) {
  EXPECT_EQ(plural(0, "key"), "0 keys");
  EXPECT_EQ(plural(1, "key"), "1 key");
  EXPECT_EQ(plural(1'033'099, "edge"), "1,033,099 edges");
  EXPECT_EQ(plural(1, "row repeats", "rows repeat"), "1 row repeats");
  EXPECT_EQ(plural(2, "row repeats", "rows repeat"), "2 rows repeat");
}

}  // namespace
}  // namespace firth
