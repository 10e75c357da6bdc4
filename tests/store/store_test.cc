#include <atomic>
#include <latch>
#include <numeric>
#include <thread>

#include "cluster/communicator.h"
#include "store/layout.h"
#include "store/whole_table.h"
#include "support/support.h"

namespace firth {
namespace {

using Keys = std::vector<Key>;
using Values = std::vector<float>;
using testing::Each;

constexpr std::array kRowPlacements = {Placement::kAdaptive, Placement::kReplicate,
                                       Placement::kRelocate, Placement::kStatic};

// Runs `work` on every rank of a store with one table, in which row k starts as k, k, ...
void with_store(std::size_t ranks, TableOptions table, StoreOptions options,
                const std::function<void(const Store&, std::size_t rank)>& work) {
  options.ticks_per_round = 2;
  if (!table.initial)
    table.initial = [](Key key, std::span<float> row) { std::ranges::fill(row, key); };
  Group::run_as_threads(ranks, [&](const Group& group) {
    const Store store(group, {table}, options);
    work(store, group.rank());
  });
}

Values pulled(Worker& worker, const Keys& keys) { return worker.wait(worker.pull(0, keys)); }

void run_rounds(Worker& worker, std::size_t rounds) {
  for (std::size_t tick = 0; tick < 2 * rounds; ++tick) worker.advance();
}

// Adds to random rows, through pushes and leases, with intents that are right, wrong or missing.
// Leases write only to the worker's own column, since threads of one rank share their memory.
void add_at_random(Worker worker, std::size_t column, Random random,
                   std::vector<std::atomic<int>>& expected) {
  const std::size_t rows = expected.size() / 3;
  const auto some_keys = [&] {
    Keys keys(random.below(12));
    for (Key& key : keys) key = static_cast<Key>(random.below(1 + random.below(rows)));
    return keys;
  };
  for (std::size_t steps = 20 + random.below(40); steps > 0; --steps, worker.advance()) {
    const Keys planned = some_keys();
    const std::uint64_t from = worker.clock() + random.below(40);
    worker.intent(0, planned, from, from + random.below(8));
    const Keys keys = random.below(2) == 0 ? planned : some_keys();
    if (column == 0) {
      Values values(3 * keys.size());
      for (std::size_t i = 0; i < values.size(); ++i) {
        const int value = static_cast<int>(random.below(9)) - 4;
        values[i] = static_cast<float>(value);
        expected[3 * keys[i / 3] + i % 3] += value;
      }
      const Ticket ticket = worker.push(0, keys, values);
      if (random.below(4) == 0) worker.wait(ticket);
      continue;
    }
    const Lease lease = worker.lease(0, keys);
    for (std::size_t i = 0; i < keys.size(); ++i) {
      lease[i][column] += 1;
      ++expected[3 * keys[i] + column];
    }
  }
}

TEST(Store, RandomChangesUnderRandomIntentsAddUpExactly) {
  constexpr std::size_t kRows = 101;
  Keys all(kRows);
  std::iota(all.begin(), all.end(), 0);
  for (const Placement placement : kRowPlacements) {
    for (const std::size_t ranks : {1, 2, 4, 5}) {
      std::vector<std::atomic<int>> expected(3 * kRows);
      for (std::size_t i = 0; i < expected.size(); ++i) expected[i] = static_cast<int>(i / 3);
      const auto work = [&](const Store& store, std::size_t rank) {
        for (std::size_t phase = 0; phase < 4; ++phase) {
          {
            std::vector<std::jthread> threads;
            for (const std::size_t thread : {1, 2}) {
              threads.emplace_back(add_at_random, store.worker(),
                                   (rank + phase) % 2 == 0 ? 0 : thread,
                                   Random(rank, Stream::kTest, phase, thread), std::ref(expected));
            }
          }
          if (phase % 2 == 0) continue;
          store.flush();
          Worker worker = store.worker();
          const Values sums(expected.begin(), expected.end());
          EXPECT_EQ(pulled(worker, all), sums);
          {
            const Lease lease = worker.lease(0, all);
            for (const Key key : all) EXPECT_EQ(lease[key][2], sums[3 * key + 2]);
          }
          store.barrier();
        }
      };
      with_store(ranks, {.rows = kRows, .width = 3},
                 {.placement = placement, .staleness = 3, .stretch = ranks == 4 ? 3.0 : 1}, work);
    }
  }
}

TEST(Store, RowsSitWhereTheIntentsSayAndReplicasExpire) {
  const auto work = [](const Store& store, std::size_t rank) {
    const auto own = static_cast<Key>(rank);
    const auto next = static_cast<Key>((rank + 1) % 3);
    Worker worker = store.worker();
    worker.intent(0, Keys{own, 7}, 0, 4);
    worker.intent(0, Keys{next}, 1000, 1001);
    store.barrier();
    EXPECT_EQ(store.presence(0, own), Presence::kRelocated);
    EXPECT_EQ(store.presence(0, 7), Presence::kReplica);
    EXPECT_EQ(store.presence(0, next), Presence::kAbsent);  // It is far too early for that one.
    worker.lease(0, Keys{own, 7})[0][0] += 10;
    EXPECT_EQ(store.traffic().local_accesses, 2);
    store.barrier();
    run_rounds(worker, 2);
    store.barrier();  // Or a rank that lags would be left alone with row 7, and keep it.

    while (worker.clock() < 1000) worker.advance();
    store.barrier();
    EXPECT_EQ(store.presence(0, next), Presence::kRelocated);
    EXPECT_EQ(store.presence(0, own), Presence::kAbsent);
    EXPECT_EQ(store.presence(0, 7), Presence::kAbsent);
    EXPECT_EQ(worker.lease(0, Keys{next})[0][0], next + 10);
  };
  with_store(3, {.rows = 9, .width = 1}, {.placement = Placement::kAdaptive}, work);
}

TEST(Store, RelocatedRowsThatFitStayHoweverOftenTheyAreUsed) {
  constexpr std::size_t kRows = 6;  // Of 4 MiB, of which eight may rest.
  const auto work = [](const Store& store, std::size_t rank) {
    Worker worker = store.worker();
    for (Key turn = 0; rank == 0 && turn < 5 * kRows; ++turn) {
      worker.lease(0, Keys{static_cast<Key>(turn % kRows)});
      worker.intent(0, Keys{static_cast<Key>(turn % kRows)}, 0, worker.clock() + 3);
      run_rounds(worker, 3);
    }
    store.barrier();
    for (Key key = 0; rank == 0 && key < kRows; ++key)
      EXPECT_EQ(store.presence(0, key), Presence::kRelocated);
    EXPECT_EQ(store.traffic().accesses - store.traffic().local_accesses, rank == 0 ? kRows : 0);
  };
  with_store(2, {.rows = kRows, .width = 1 << 20}, {.placement = Placement::kAdaptive}, work);
}

TEST(Store, EachForcedPlacementUsesOneTechnique) {
  for (const Placement placement :
       {Placement::kReplicate, Placement::kRelocate, Placement::kStatic}) {
    std::atomic<int> holders = 0;
    with_store(3, {.rows = 9, .width = 1}, {.placement = placement}, [&](const Store& store, auto) {
      Worker worker = store.worker();
      worker.intent(0, Keys{7}, 0, 100);
      store.barrier();
      store.barrier();
      holders += store.presence(0, 7) == Presence::kAbsent ? 0 : 1;
      store.barrier();
    });
    EXPECT_EQ(holders, placement == Placement::kReplicate  ? 3
                       : placement == Placement::kRelocate ? 1
                                                           : 0);
  }
}

TEST(Store, OneRankWorksWithoutIntentsWhileTheOthersWait) {
  for (const Placement placement : kRowPlacements) {
    std::atomic<bool> done = false;
    const auto work = [&](const Store& store, std::size_t rank) {
      Worker worker = store.worker();
      if (rank == 0) {
        worker.set(0, Keys{4}, Values{40});
        worker.push(0, Keys{4, 5, 5}, Values{1, 2, 3});
        EXPECT_THAT(pulled(worker, {4, 5, 6, 4}), ElementsAre(41, 10, 6, 41));
        EXPECT_EQ(worker.lease(0, Keys{8})[0][0], 8);
        done = true;
        done.notify_all();
      }
      if (rank == 1) done.wait(false);  // Idle, outside the store.
      store.barrier();
    };
    with_store(4, {.rows = 9, .width = 1}, {.placement = placement}, work);
  }
}

TEST(Store, AChangeReachesEveryReplicaWithinTheBound) {
  for (const Placement placement : {Placement::kAdaptive, Placement::kReplicate}) {
    const auto work = [](const Store& store, std::size_t rank) {
      Worker worker = store.worker();
      const Keys keys = {2};
      worker.intent(0, keys, 0, 1000);
      store.barrier();
      if (rank == 0) worker.lease(0, keys)[0][0] += 1;
      if (rank == 1) worker.push(0, keys, Values{10});
      store.barrier();
      run_rounds(worker, 2 * 5);
      EXPECT_EQ(worker.lease(0, keys)[0][0], 13);
    };
    with_store(3, {.rows = 3, .width = 1}, {.placement = placement, .staleness = 5}, work);
  }
}

TEST(Store, ReplicasMergeLessOftenLateInARunUnlessStalenessIsGiven) {
  for (const auto staleness : {std::optional<std::size_t>(), {64}}) {
    std::latch all_hold(3);
    const auto work = [&](const Store& store, std::size_t /*rank*/) {
      Worker worker = store.worker();
      const Keys other = {1};
      const Lease held = worker.lease(0, other);  // No round passes a slow rank by.
      all_hold.arrive_and_wait();
      const auto bytes_of_rounds = [&](std::size_t rounds) {
        const std::uint64_t before = store.traffic().bytes_sent;
        for (std::size_t tick = 0; tick < 2 * rounds; ++tick, worker.advance())
          worker.lease(0, Keys{0})[0][0] += 1;
        return static_cast<double>(store.traffic().bytes_sent - before);
      };
      const double early = bytes_of_rounds(256);
      bytes_of_rounds(640);
      // Where a merge falls among the rounds moves with the threads' timing.
      EXPECT_NEAR(bytes_of_rounds(256) / early, staleness ? 1 : 0.25, staleness ? 0.35 : 0.2);
    };
    with_store(3, {.rows = 2, .width = 16384},
               {.placement = Placement::kReplicate, .staleness = staleness}, work);
  }
}

TEST(Store, DampingScalesEqualStepsButNotUnrelatedOnesOrState) {
  const TableOptions table{.rows = 2, .width = 17, .merge = Merge::kDamped, .state_columns = 1};
  with_store(8, table, {}, [](const Store& store, std::size_t rank) {
    Worker worker = store.worker();
    const Keys keys = {0, 1};
    {
      const Lease lease = worker.lease(0, keys);
      lease[0][0] += 1;
      lease[0][16] += 1;
      lease[1][rank] += 1;
    }
    store.flush();
    const Values rows = pulled(worker, keys);
    EXPECT_FLOAT_EQ(rows[0], 1.5);
    EXPECT_EQ(rows[16], 8);
    EXPECT_THAT(copy_of(std::span(rows).subspan(17, 8)), Each(2));
  });
}

TEST(Store, DampingSettlesARowThatEveryRankCorrectsInFull) {
  const TableOptions table{.rows = 1, .width = 1, .merge = Merge::kDamped};
  for (const std::size_t ranks : {2, 3, 8}) {
    with_store(ranks, table, {}, [](const Store& store, std::size_t) {
      Worker worker = store.worker();
      const Keys keys = {0};
      for (int i = 0; i < 12; ++i) {
        worker.lease(0, keys)[0][0] = 1;
        store.flush();
      }
      EXPECT_NEAR(pulled(worker, keys)[0], 1, 0.001);
    });
  }
}

TEST(Store, CompactCopiesAreCoarseButTheirRoundingNeverReachesTheHome) {
  const auto initial = [](Key, std::span<float> row) { row[0] = 100, row[1] = 0.123F; };
  const TableOptions table{.rows = 1, .width = 2, .compact = true, .initial = initial};
  with_store(2, table, {}, [](const Store& store, std::size_t) {
    Worker worker = store.worker();
    const Keys keys = {0};
    for (int i = 0; i < 10; ++i) {
      worker.lease(0, keys)[0][1] += 0.001F;
      store.flush();
    }
    const Values row = pulled(worker, keys);
    EXPECT_EQ(row[0], 100);
    EXPECT_NEAR(row[1], 0.143, 1e-5);
  });
}

TEST(Store, APreparedSampleIsLocalInItsTurn) {
  Group::run_as_threads(2, [](const Group& group) {
    const Store store(group, {{.rows = 50, .width = 5}},
                      {.placement = Placement::kAdaptive, .ticks_per_round = 2});
    Worker worker = store.worker();
    const Distribution even(group, std::vector(50, 1.0));
    const Keys keys = worker.prepare_sample(0, even, 20, group.rank(), 2, 3);
    run_rounds(worker, 1);
    const Lease lease = worker.lease(0, keys);
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(lease[3].data()) % 64, 0);
    EXPECT_EQ(store.traffic().local_accesses, 20);
  });
}

TEST(Store, RefusesMisuse) {
  const Store store(Group(), {{.rows = 3, .width = 2}});
  Worker worker = store.worker();
  EXPECT_THAT(message_of<KeyError>([&] { worker.lease(0, Keys{3}); }), HasSubstr("key 3"));
  EXPECT_THAT(message_of<KeyError>([&] { worker.pull(1, {}); }), HasSubstr("table number 1"));
  EXPECT_THAT(message_of<OptionError>([&] { worker.push(0, Keys{1}, Values{1}); }),
              HasSubstr("need 2 values"));
  EXPECT_THAT(message_of<OptionError>([] { Store(Group(), {}, {.stretch = 0.5}); }),
              HasSubstr("stretch"));
  const auto differ = [](const Group& group) {
    Store(group, {{.rows = group.rank(), .width = 1}});
  };
  EXPECT_THAT(message_of<OptionError>([&] { Group::run_as_threads(2, differ); }),
              HasSubstr("different tables"));
}

TEST(Store, AFailingRankEndsTheOthersWaits) {
  const auto work = [](const Store& store, std::size_t rank) {
    if (rank == 2) throw DataError("bad luck");
    Worker worker = store.worker();
    // The failing rank may serve some rounds before it fails.
    const auto go_on = [&] { rank == 0 ? store.flush() : run_rounds(worker, 1'000'000); };
    EXPECT_EQ(message_of<DataError>(go_on), "rank 2: bad luck");
  };
  EXPECT_EQ(message_of<DataError>([&] { with_store(3, {.rows = 9, .width = 1}, {}, work); }),
            "bad luck");
}

// The first ranks end while the last are still closing their stores.
TEST(Store, ARankThatEndsAfterTheStoreIsNoFailure) {
  for (int run = 0; run < 30; ++run) {
    std::vector<Group> groups(16);
    Group::run_as_threads(groups.size(), [&](const Group& group) {
      groups[group.rank()] = group;
      const Store store(group, {{.rows = 9, .width = 1}});
    });
    for (const Group& group : groups) ASSERT_NO_THROW(Communicator(group).transport().check());
  }
}

TEST(Layout, HomesGetEvenSharesOfTheRowsAndOfTheFrequentOnes) {
  for (const std::size_t ranks : {2, 7, 32}) {
    const Layout layout(ranks);
    std::vector<std::size_t> rows(ranks);
    std::vector<std::size_t> leaders(ranks);  // The most frequent key of each run.
    for (Key key = 0; key < 1000 * ranks; ++key) {
      ASSERT_EQ(layout.key(layout.home(key), layout.index(key)), key);
      ++rows[layout.home(key)];
      if (key % ranks == 0) ++leaders[layout.home(key)];
    }
    EXPECT_THAT(rows, Each(1000));
    EXPECT_LE(std::ranges::max(leaders), 1000 / ranks + 3);
  }
}

TEST(Distribution, EverySamplingFollowsTheWeightsOverAllRanks) {
  std::vector weights(20'000, 1.0);
  for (std::size_t key = 0; key < 10; ++key) weights[key] = 500.0 * static_cast<double>(key);
  std::vector<double> groups(20);  // Ten frequent keys, and the rare ones by their last digit.
  const auto group_of = [](Key key) { return key < 10 ? key : 10 + key % 10; };
  for (Key key = 0; key < weights.size(); ++key) groups[group_of(key)] += weights[key];
  for (const Sampling sampling : {Sampling::kExact, Sampling::kPooled, Sampling::kLocal}) {
    std::vector drawn(3, Keys(50'000));
    Group::run_as_threads(3, [&](const Group& group) {
      Distribution(group, weights, sampling).draw(drawn[group.rank()], group.rank(), 5);
    });
    std::vector<double> counts(groups.size());
    std::size_t away = 0;
    for (std::size_t rank = 0; rank < 3; ++rank) {
      for (const Key key : drawn[rank]) {
        counts[group_of(key)] += sampling == Sampling::kExact ? 1 : 0.2;
        away += key >= 10 && Layout(3).home(key) != rank ? 1 : 0;
      }
    }
    EXPECT_LT(chi_square_excess(counts, groups), 4);
    EXPECT_EQ(away == 0, sampling == Sampling::kLocal);
  }
}

TEST(WholeTable, IsLeasedByARankAlone) {
  const Store store(Group(), {{.rows = 3, .width = 1}});
  Worker worker = store.worker();
  lease_whole_table(worker, 0)[2][0] = 7;
  EXPECT_THAT(worker.wait(worker.pull(0, std::vector<Key>{1, 2})), ElementsAre(0, 7));
}

}  // namespace
}  // namespace firth
