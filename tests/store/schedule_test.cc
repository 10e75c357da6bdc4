#include <future>
#include <latch>
#include <numeric>

#include "cluster/communicator.h"
#include "store/protocol.h"
#include "store/traffic_model.h"
#include "support/support.h"

namespace firth {
namespace {

constexpr std::size_t kZipfRows = 2000;
const TableOptions kZipfTable = {.rows = kZipfRows, .width = 128, .compact = true};

std::vector<Key> zipf_keys(std::size_t rank, std::size_t tick) {
  Random random(1, Stream::kTest, rank, tick);
  std::vector<Key> keys(200);
  for (Key& key : keys) key = static_cast<Key>(std::pow(kZipfRows, random.uniform()) - 1);
  return keys;
}

// What three ranks send, if each makes so many ticks. A lease that is held throughout keeps a rank
// from passing for idle, so that only ticks call rounds.
double bytes_of_zipf_run(StoreOptions options, std::size_t ticks) {
  std::atomic<std::uint64_t> bytes = 0;
  std::latch all_hold(3);
  Group::run_as_threads(3, [&](const Group& group) {
    const Store store(group, {kZipfTable}, options);
    {
      Worker worker = store.worker();
      const std::vector<Key> first = {0};
      const Lease held = worker.lease(0, first);
      // Another rank's lease may need a round, which this one would hold up while it waited.
      if (options.placement != Placement::kAdaptive) all_hold.arrive_and_wait();
      for (std::size_t tick = 0; tick < ticks; ++tick, worker.advance()) {
        worker.intent(0, zipf_keys(group.rank(), tick + 40), tick + 40, tick + 41);
        const std::vector<Key> keys = zipf_keys(group.rank(), tick);
        worker.lease(0, keys);
      }
    }
    store.flush();
    bytes += store.traffic().bytes_sent;
  });
  return static_cast<double>(bytes);
}

TEST(MergeSchedule, ARunThatIsStretchedAsFarAsItIsLongerSendsNoMore) {
  for (const Placement placement : {Placement::kReplicate, Placement::kAdaptive}) {
    const double short_run = bytes_of_zipf_run({.placement = placement, .stretch = 2}, 400);
    EXPECT_NEAR(bytes_of_zipf_run({.placement = placement, .stretch = 10}, 2000) / short_run, 1,
                0.4);
    EXPECT_GT(bytes_of_zipf_run({.placement = placement}, 2000) / short_run, 3);
  }
}

TEST(MergeSchedule, SlicesScanEveryKeyOnceInEachScan) {
  MergeSchedule schedule(choose_policy({}, {.stretch = 16}, 4));
  std::vector<int> scans(1000);
  for (int round = 0; round < 3 * 8; ++round) {
    schedule.add_ticks(4 * 4);  // A scan is 2 * 16 ticks of each rank.
    const Slice slice = schedule.next_slice();
    for (Key key = 0; key < scans.size(); ++key) scans[key] += slice.contains(97 * key) ? 1 : 0;
  }
  EXPECT_THAT(scans, testing::Each(3));
}

TEST(MergeSchedule, AVeryLongRunStillMergesSoonAtFirst) {
  MergeSchedule schedule(choose_policy({}, {.stretch = 1000}, 4));
  const double first = schedule.steps();
  schedule.add_ticks(4 * 2 * 8000);
  schedule.next_slice();
  EXPECT_EQ(schedule.steps(), 50 * first);
}

TEST(TrafficModel, ForetellsWhatReplicasSend) {
  for (const auto& [stretch, ticks] : {std::pair(1.0, 600), {8.0, 2400}}) {
    RunSample run{.uses = {std::vector<std::uint64_t>(kZipfRows)},
                  .sampled_ticks = 100,
                  .ticks = 3 * static_cast<std::uint64_t>(ticks)};
    for (std::size_t tick = 0; tick < run.sampled_ticks; ++tick) {
      for (const Key key : zipf_keys(0, tick)) ++run.uses[0][key];
    }
    const StoreOptions options{.stretch = stretch};
    const double expected = expected_bytes({&kZipfTable, 1}, choose_policy({}, options, 3), run);
    EXPECT_NEAR(expected / bytes_of_zipf_run(options, ticks), 1, 0.3);
  }
}

TEST(Overlap, AWorkerTrainsOnWhileItsRoundWaitsForAnotherRank) {
  std::latch holds(1);
  std::promise<void> trained;
  Group::run_as_threads(2, [&](const Group& group) {
    const Store store(group, {{.rows = 1, .width = 1}}, {.ticks_per_round = 1, .staleness = 2});
    const std::vector<Key> keys = {0};
    Worker worker = store.worker();
    if (group.rank() == 0) {
      holds.wait();
      worker.lease(0, keys)[0][0] += 1;
      worker.advance();
      worker.lease(0, keys)[0][0] += 10;
      trained.set_value();
    } else {
      const Lease lease = worker.lease(0, keys);
      holds.count_down();
      EXPECT_EQ(trained.get_future().wait_for(std::chrono::seconds(60)), std::future_status::ready);
      lease[0][0] += 100;
    }
    store.flush();
    EXPECT_EQ(worker.lease(0, keys)[0][0], 111);
  });
}

TEST(Overlap, StepsTakenWhileAChangeTravelsAreKeptAndSentOnce) {
  for (const bool compact : {false, true}) {
    const RowFormat format{16, 16, compact};
    Matrix<float> rows(3, 32);  // The copy, its home, and scratch.
    std::vector<float> serialized(3 * 32);
    char* const base = reinterpret_cast<char*>(serialized.data());
    char* const change = base + 128;
    char* const merged = base + 256;
    const auto send = [&] {
      take_change(format, rows[0].data(), base, change);
      const char* const only = change;
      merge_changes(format, {&only, 1}, false, rows[1].data(), rows[2].data());
    };
    for (const std::size_t column : {3, 19}) rows[0][column] += 1;
    send();
    for (const std::size_t column : {3, 19}) rows[0][column] += 2, rows[1][column] += 4;
    serialize_row(format, rows[1].data(), nullptr, merged);
    rebase_row(format, base, merged, rows[0].data());
    std::memcpy(base, merged, format.bytes());
    send();
    for (const std::size_t column : {3, 19}) {
      EXPECT_NEAR(rows[0][column], 7, 1e-5);
      EXPECT_NEAR(rows[1][column], 7, 1e-5);
    }
  }
}

TEST(Flush, OfMoreThanOneRoundCarriesReachesEveryRow) {
  std::vector<Key> all(5000);  // 5 MB.
  std::iota(all.begin(), all.end(), 0);
  Group::run_as_threads(3, [&](const Group& group) {
    const Store store(group, {{.rows = all.size(), .width = 256}}, {.stretch = 100});
    Worker worker = store.worker();
    {
      const Lease lease = worker.lease(0, all);
      for (const Key key : all) lease[key][255] += 1;
    }
    store.flush();
    const Lease lease = worker.lease(0, all);
    EXPECT_EQ(std::ranges::count_if(all, [&](Key key) { return lease[key][255] != 3; }), 0);
  });
}

}  // namespace
}  // namespace firth
