#include "base/ordered_loop.h"

#include <atomic>
#include <numeric>
#include <thread>

#include "base/shared_keys.h"
#include "support/support.h"

namespace firth {
namespace {

void await_flag(const std::atomic<bool>& flag) {
  while (!flag) std::this_thread::yield();
}

TEST(OrderedLoops, HandOnInOrderThoughALaterItemIsReadyFirst) {
  std::atomic<bool> second_is_ready = false;
  std::vector<std::size_t> seen;
  for_each_in_order(100, 4, [&](std::size_t index) -> InOrder {
    if (index == 0) await_flag(second_is_ready);
    if (index == 1) second_is_ready = true;
    return [&, index] { seen.push_back(index); };
  });
  std::vector<std::size_t> expected(100);
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_EQ(seen, expected);
}

TEST(OrderedLoops, ThrowTheErrorOfTheEarliestItem) {
  std::atomic<bool> later_has_failed = false;
  std::size_t handed_on = 0;
  const auto prepare = [&](std::size_t index) -> InOrder {
    if (index == 5) await_flag(later_has_failed);
    if (index == 6) later_has_failed = true;
    if (index >= 5) throw DataError("item " + std::to_string(index));
    return [&] { ++handed_on; };
  };
  EXPECT_EQ(message_of<DataError>([&] { for_each_in_order(100, 3, prepare); }), "item 5");
  EXPECT_EQ(handed_on, 5);
}

TEST(OrderedLoops, DropWhatFollowsTheEndWithItsErrors) {
  std::atomic<bool> later_has_failed = false;
  int taken = 0;
  int handed_on = 0;
  OrderedLoop::run(2, [&](OrderedLoop& loop) {
    const auto take = [&] {
      if (++taken == 1) return true;
      later_has_failed = true;
      throw DataError("past the end");
    };
    while (loop.take(take)) {
      await_flag(later_has_failed);
      loop.hand_on([&] {
        ++handed_on;
        loop.end();
      });
    }
  });
  EXPECT_EQ(taken, 2);
  EXPECT_EQ(handed_on, 1);
}

TEST(SharedKeyTables, NumberKeysAsOneThreadWould) {
  const auto chunk_of = [](std::size_t index) {
    Random random(index, Stream::kTest);
    KeyTable chunk;
    for (int i = 0; i < 300; ++i) chunk.add(std::to_string(random.below(2000)));
    return chunk;
  };
  KeyTable alone;
  KeyTable together;
  SharedKeys shared(together);
  for_each_in_order(20, 4, [&](std::size_t index) -> InOrder {
    const KeyTable chunk = chunk_of(index);
    return [&, chunk, ids = shared.find_all(chunk)]() mutable {
      shared.add_absent(chunk, ids);
      EXPECT_EQ(ids, alone.add_all(chunk));
    };
  });
  EXPECT_EQ(together.bytes(), alone.bytes());
}

}  // namespace
}  // namespace firth
