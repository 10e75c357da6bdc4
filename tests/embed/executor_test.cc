#include "embed/executors/executor.h"

#include <gtest/gtest.h>

namespace firth {
namespace {

TEST(Supersteps, GrowWithTheRunFrom8BlocksTo32) {
  EXPECT_EQ(blocks_in_superstep(1), 8);
  EXPECT_EQ(blocks_in_superstep(4095), 8);
  EXPECT_EQ(blocks_in_superstep(4096), 16);
  EXPECT_EQ(blocks_in_superstep(8192), 32);
  EXPECT_EQ(blocks_in_superstep(std::size_t{1} << 40), 32);
}

}  // namespace
}  // namespace firth
