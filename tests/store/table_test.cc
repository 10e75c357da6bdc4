#include "store/table.h"

#include "support/support.h"

namespace firth {
namespace {

TEST(Table, ALeaseGivesEachKeyItsOwnRowOnACacheLine) {
  Table<float> table(10, 3);
  table.set(7, 1, std::vector<float>{5, 6});
  {
    const std::vector<Id> keys = {7, 2, 7};
    const Lease lease = table.lease(keys);
    for (const std::uint32_t slot : lease.slots) {
      float* const row = lease.base + slot * lease.stride;
      EXPECT_EQ(reinterpret_cast<std::uintptr_t>(row) % kCacheLine, 0);
      row[1] += 1;
    }
  }
  std::vector<float> row(3);
  table.pull(7, 0, row);
  EXPECT_THAT(row, ElementsAre(0, 7, 6));
  table.pull(2, 0, row);
  EXPECT_THAT(row, ElementsAre(0, 1, 0));
}

}  // namespace
}  // namespace firth
