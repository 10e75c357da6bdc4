#include "base/thread_pool.h"

#include <atomic>

#include "support/support.h"

namespace firth {
namespace {

// A thread's id may be given to a later one, but its variables start afresh.
int count_visit_of_this_thread() {
  thread_local int visits = 0;
  return ++visits;
}

TEST(ThreadPool, EachWorkerKeepsItsThreadThroughSmallerJobsAndFailures) {
  ThreadPool pool(3);
  std::vector<int> visits(3);
  const Work visit = [&](std::size_t worker, const std::stop_token&) {
    visits[worker] = count_visit_of_this_thread();
  };
  pool.run(2, visit);
  pool.run(3, visit);
  EXPECT_EQ(message_of<DataError>(
                [&] { pool.for_each(9, [](std::size_t) { throw DataError("bad row"); }); }),
            "bad row");
  pool.run(1, visit);
  EXPECT_THAT(visits, ElementsAre(3, 2, 1));

  std::atomic<std::size_t> sum = 0;
  pool.for_each(100, [&](std::size_t index) { sum += index; });
  EXPECT_EQ(sum, 4950);
}

TEST(BackgroundThread, RunsEveryTaskOnOneThreadAndFinishesTheLast) {
  int visits = 0;
  {
    BackgroundThread thread;
    const auto visit = [&] { visits = count_visit_of_this_thread(); };
    thread.start(visit).get();
    EXPECT_THROW(thread.start([] { throw DataError("bad row"); }).get(), DataError);
    thread.start(visit);
  }
  EXPECT_EQ(visits, 2);
}

}  // namespace
}  // namespace firth
