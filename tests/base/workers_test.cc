#include "base/workers.h"

#include <sched.h>

#include <thread>

#include "support/support.h"

namespace firth {
namespace {

void wait_for(const std::stop_token& stop) {
  while (!stop.stop_requested()) std::this_thread::yield();
}

TEST(Workers, OneErrorStopsTheRestAndReachesTheCaller) {
  const Work work = [](std::size_t worker, const std::stop_token& stop) {
    if (worker == 2) throw DataError("bad row");
    wait_for(stop);
  };
  EXPECT_EQ(message_of<DataError>([&] { run_workers(4, work); }), "bad row");
}

TEST(Workers, TheCallingThreadCanCancel) {
  std::thread::id asked_on;
  run_workers(
      2, [](std::size_t, const std::stop_token& stop) { wait_for(stop); },
      [&] {
        asked_on = std::this_thread::get_id();
        return false;
      });
  EXPECT_EQ(asked_on, std::this_thread::get_id());
}

TEST(Barrier, KeepsWorkersInStep) {
  constexpr std::size_t kWorkers = 5;
  constexpr int kRounds = 50;
  std::vector<int> reached(kWorkers);
  int rounds = 0;
  Barrier barrier(kWorkers, [&] { EXPECT_EQ(reached, std::vector(kWorkers, ++rounds)); });
  run_workers(kWorkers, [&](std::size_t worker, const std::stop_token& stop) {
    for (int round = 1; round <= kRounds; ++round) {
      reached[worker] = round;
      ASSERT_TRUE(barrier.wait(stop));
      ASSERT_EQ(rounds, round);
    }
  });
  EXPECT_EQ(rounds, kRounds);
}

TEST(Barrier, LetsTheOthersGoWhenAWorkerFails) {
  Barrier barrier(3, [] {});
  const auto work = [&](std::size_t worker, const std::stop_token& stop) {
    if (worker == 0) throw std::runtime_error("failed");
    EXPECT_FALSE(barrier.wait(stop));
  };
  EXPECT_THROW(run_workers(3, work), std::runtime_error);
}

TEST(Workers, CountOnlyTheCoresThatTheProcessMayUse) {
  std::size_t cores = 0;
  std::thread([&] {
    cpu_set_t one{};
    CPU_SET(sched_getcpu(), &one);
    sched_setaffinity(0, sizeof one, &one);
    cores = available_cores();
  }).join();
  EXPECT_EQ(cores, 1);
}

}  // namespace
}  // namespace firth
