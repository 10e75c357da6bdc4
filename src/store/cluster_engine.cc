// The store on several ranks: a thread of its own runs the rounds, beside the rank's workers.
//
// A round is called by a worker that has used up its ticks or lacks a row, or by another rank's
// first message. It starts when every worker here is waiting for it or idle, so that rounds keep
// the pace of the work and not of the clock. Workers then get their ticks back and train on. The
// thread pauses them twice more, between leases, to take their changes and to bring the new rows.
#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <utility>

#include "base/range.h"
#include "store/engine.h"
#include "store/round.h"

namespace firth {
namespace {

constexpr double kIdleSeconds = 0.01;     // A worker that has made no call for so long is idle.
constexpr double kOverdueSeconds = 0.25;  // A round waits so long before it stops busy workers.
// An intent is acted on this many rounds ahead, so that a row that is wanted again that soon stays.
// If the cache is full it waits, but for the two rounds that it takes to fetch the rows in time.
constexpr std::size_t kRoundsAhead = 16;
constexpr std::size_t kFewestRoundsAhead = 2;
constexpr std::size_t kMostRequestBytes = std::size_t{1} << 25;
// A flush takes as many rounds as keep its messages to about this much.
constexpr std::uint64_t kFlushBytesPerRound = std::uint64_t{1} << 20;

class ClusterEngine final : public Engine {
 public:
  ClusterEngine(const Group& group, const std::vector<TableOptions>& tables, Policy policy)
      : Engine(tables, policy.placement),
        comm_(group, [this] { return poll_seconds(); }),
        bytes_before_(comm_.transport().bytes_sent()),
        schedule_(policy),
        ticks_per_round_(schedule_.ticks_per_round(1)) {
    for (const TableOptions& table : tables) {
      parts_.emplace_back(table, comm_, schedule_);
      if (policy.placement == Placement::kReplicate) traffic_.replicas += table.rows;
    }
    thread_ = std::jthread([this](const std::stop_token& stop) { serve(stop); });
  }

  ~ClusterEngine() override try {
    if (std::uncaught_exceptions() != exceptions_before_) return;
    ending_ = true;
    ClusterEngine::sync(false);
  } catch (const std::exception&) {
    return;  // The group has failed, and its next use will say how.
  }

  // A worker takes over the ticks of those that left, so short-lived workers still call rounds.
  void join(WorkerState& worker) override {
    const Lock lock = enter(worker);
    worker.ticks = ticks_of_leavers_;
    workers_.push_back(&worker);
    ++running_workers_;
    ticks_per_round_ = schedule_.ticks_per_round(workers_.size());
  }

  void leave(WorkerState& worker) noexcept override {
    const Lock lock(mutex_);
    std::erase(workers_, &worker);
    --running_workers_;
    ticks_of_leavers_ = std::max(ticks_of_leavers_, worker.ticks);
    std::ranges::move(worker.active, std::back_inserter(ended_intents_));
    wake_thread_.notify_one();
  }

  void advance(WorkerState& worker) override {
    Lock lock = enter(worker);
    ++worker.clock;
    ++ticks_;
    if (++worker.ticks < ticks_per_round_) return;
    const std::uint64_t round = worker.awaited_round = started_ + 1;
    call_round();
    // A staleness of one round leaves none to spare for overlap.
    block(lock, worker,
          [&] { return (schedule_.policy().staleness > 1 ? started_ : ended_) >= round; });
  }

  void intend(WorkerState& worker, std::size_t table, std::span<const Key> keys, std::uint64_t from,
              std::uint64_t until) override {
    if (placement() == Placement::kReplicate || placement() == Placement::kStatic) return;
    Intent intent{table, {keys.begin(), keys.end()}, until};
    const Lock lock = enter(worker);
    worker.future.emplace(from, std::move(intent));
  }

  void open(LeaseState& lease) override {
    WorkerState& worker = lease.worker;
    Cache& cache = parts_[lease.table].cache;
    lease.rows = &cache.rows();
    Lock lock = enter(worker, true);
    worker.leases.push_back(&lease);  // The caches now change only while this worker is blocked.
    const auto count_absent = [&] {
      lock.unlock();
      const auto [slots, absent] = cache.find(lease.keys, lease.slot_buffer);
      lock.lock();
      if (absent == 0) lease.slots = slots;
      return absent;
    };
    std::size_t absent = count_absent();
    if (absent > 0 && ended_ < started_) {  // The round under way may be bringing them.
      await_round(lock, worker, started_);
      absent = count_absent();
    }
    traffic_.accesses += lease.keys.size();
    traffic_.local_accesses += lease.keys.size() - absent;
    if (absent == 0) return;
    await_round(lock, worker, started_ + 1);
    count_absent();
  }

  void close(LeaseState& lease) noexcept override {
    parts_[lease.table].cache.touch(lease.slots);
    const Lock lock(mutex_);
    std::erase(lease.worker.leases, &lease);
    lease.worker.since_call = {};
    if (pausing_ && lease.worker.leases.empty()) wake_thread_.notify_one();
  }

  void start(WorkerState& worker, const Request& request) override {
    Lock lock = enter(worker);
    TablePart& table = parts_[request.table];
    // A compact copy is too coarse to be read out, and nothing may overtake an earlier request.
    const bool may_stay =
        worker.last_request_round <= ended_ && request.operation != Operation::kSet &&
        (request.operation != Operation::kPull || !tables()[request.table].compact);
    for (std::size_t i = 0; i < request.keys.size(); ++i) {
      const auto slot = table.cache.find(request.keys[i]);
      if (slot && may_stay) {
        apply(request.operation, table.cache.rows()[*slot], request.values_of(i),
              request.result_of(i));
        if (request.operation == Operation::kPush) table.cache.touch({&*slot, 1});
        ++traffic_.local_accesses;
      } else {
        table.requests.add(request.operation, request.keys[i], request.values_of(i),
                           request.result_of(i));
        request.ticket->round = worker.last_request_round = started_ + 1;
        request_bytes_ += sizeof(Key) + table.cache.rows().width() * sizeof(float);
      }
    }
    traffic_.accesses += request.keys.size();
    if (request.ticket->round > 0) tickets_.push_back(request.ticket);
    if (request_bytes_ > kMostRequestBytes) await_round(lock, worker, started_ + 1);
  }

  void wait(WorkerState& worker, const PendingRequest& pending) override {
    Lock lock = enter(worker);
    if (pending.round > ended_) await_round(lock, worker, pending.round);
  }

  void sync(bool flush) override {
    Lock lock(mutex_);
    if (thread_holds_lease())
      fail<Error>("a thread must give back its leases before a barrier or a flush");
    sync_ = flush ? Sync::kFlush : Sync::kBarrier;
    call_round();
    await(lock, [this] { return sync_ == Sync::kNone; });
  }

  Presence presence(std::size_t table, Key key) override {
    Lock lock(mutex_);
    if (!thread_holds_lease()) await(lock, [this, round = started_] { return ended_ >= round; });
    return parts_[table].cache.presence(key);
  }

  Traffic traffic() override {
    const Lock lock(mutex_);
    Traffic traffic = traffic_;
    traffic.bytes_sent = comm_.transport().bytes_sent() - bytes_before_;
    return traffic;
  }

 private:
  using Lock = std::unique_lock<std::mutex>;

  // The workers' side.

  // Returns the lock, after any pause. A worker that is taking a batch's second lease goes on for
  // now, since a pause must otherwise keep track of the first.
  Lock enter(WorkerState& worker, bool for_lease = false) {
    Lock lock(mutex_);
    if (failure_) std::rethrow_exception(failure_);
    const bool in_batch = for_lease && !worker.leases.empty();
    if (pausing_ && (!in_batch || pausing_->seconds() > kOverdueSeconds))
      block(lock, worker, [this, pauses = pauses_] { return pauses_ > pauses; });
    worker.since_call = {};
    return lock;
  }

  // Waits for the end of a round: the one under way, or the next.
  void await_round(Lock& lock, WorkerState& worker, std::uint64_t round) {
    worker.awaited_round = round;
    if (round > started_) call_round();
    block(lock, worker, [&] { return ended_ >= round; });
  }

  void block(Lock& lock, WorkerState& worker, const std::function<bool()>& done) {
    const Stopwatch waited;
    worker.blocked = true;
    --running_workers_;
    wake_thread_.notify_one();
    wake_workers_.wait(lock, [&] { return failure_ || done(); });
    ++running_workers_;
    worker.blocked = false;
    worker.since_call = {};
    traffic_.seconds_waiting +=
        waited.seconds() / static_cast<double>(std::max<std::size_t>(1, workers_.size()));
    if (!done()) std::rethrow_exception(failure_);
  }

  void await(Lock& lock, const std::function<bool()>& done) {
    wake_workers_.wait(lock, [&] { return failure_ || done(); });
    if (!done()) std::rethrow_exception(failure_);
  }

  void call_round() {
    if (!called_) called_.emplace();
    wake_thread_.notify_one();
  }

  bool thread_holds_lease() const {
    return std::ranges::any_of(workers_, [](const WorkerState* worker) {
      return std::ranges::count(worker->leases, std::this_thread::get_id(), &LeaseState::thread) >
             0;
    });
  }

  // The side of the engine's thread.

  void serve(const std::stop_token& stop) try {
    Lock lock(mutex_);
    for (Stopwatch quiet; !stop.stop_requested();) {
      if (!called_) {
        lock.unlock();
        const bool called_by_other = comm_.has_message();
        comm_.transport().check_all_present();
        lock.lock();
        if (called_by_other) call_round();
      }
      const bool ready =
          std::ranges::all_of(workers_, [this](auto* each) { return is_ready(*each); });
      if (called_ && (ready || called_->seconds() > kOverdueSeconds)) {
        // After the last barrier other ranks may end, and that is no failure.
        if (run_round_and_sync(lock) && ending_) return;
        quiet = {};
        continue;
      }
      const double nap = ready ? std::clamp(quiet.seconds() / 16, 2e-5, 2e-3) : kIdleSeconds;
      wake_thread_.wait_for(lock, std::chrono::duration<double>(nap));
    }
  } catch (...) {
    // It tells the other ranks itself, since this one's threads may all be waiting for them.
    comm_.transport().announce_failure(std::current_exception());
    const Lock lock(mutex_);
    failure_ = std::current_exception();
    wake_workers_.notify_all();
  }

  bool is_ready(const WorkerState& worker) const {
    return worker.awaited_round > started_ ||
           (worker.leases.empty() &&
            (sync_ != Sync::kNone || worker.since_call.seconds() > kIdleSeconds));
  }

  // Returns whether all ranks had come to a barrier or a flush, which is then done.
  bool run_round_and_sync(Lock& lock) {
    const RankStatus all = run_round(lock, std::nullopt);
    if (all.sync == Sync::kNone) return false;
    if (all.sync == Sync::kFlush) {
      std::uint64_t table_bytes = 0;
      for (const TableOptions& table : tables())
        table_bytes += table.rows * format_of(table).bytes();
      const std::size_t pieces = std::min<std::uint64_t>(
          1 + std::min(all.dirty_bytes, table_bytes) / kFlushBytesPerRound, Slice::kPhases);
      for (std::size_t piece = 0; piece < pieces; ++piece) {
        const Range phases = even_part(Slice::kPhases, piece, pieces);
        run_round(lock, Slice{static_cast<std::uint32_t>(phases.first),
                              static_cast<std::uint32_t>(phases.size()), true});
      }
    }
    sync_ = Sync::kNone;
    wake_workers_.notify_all();
    return true;
  }

  RankStatus run_round(Lock& lock, std::optional<Slice> to_flush) {
    pause(lock);
    Round round(parts_, comm_, to_flush ? *to_flush : schedule_.next_slice());
    const std::vector<Ticket> tickets = std::exchange(tickets_, {});
    RankStatus own{sync_, std::exchange(ticks_, 0)};
    for (TablePart& table : parts_) {
      if (sync_ == Sync::kFlush && !to_flush) own.dirty_bytes += table.cache.dirty_bytes();
    }
    update_intents();
    round.write_requests(own);
    note_start();
    resume(lock);

    const RankStatus all = round.exchange_requests();
    pause(lock);
    schedule_.add_ticks(all.ticks);
    round.answer_recalls();
    resume(lock);

    Traffic moves;
    round.merge(moves);
    pause(lock);
    round.read_rows();
    traffic_ += moves;
    ++ended_;
    resume(lock);
    lock.lock();
    return all;
  }

  // Returns with the lock, once no worker is using a row. The caches keep those of open leases.
  void pause(Lock& lock) {
    if (!lock) lock.lock();
    pausing_.emplace();
    wake_thread_.wait(lock, [this] {
      return std::ranges::all_of(
          workers_, [](const WorkerState* each) { return each->blocked || each->leases.empty(); });
    });
    for (const WorkerState* worker : workers_) {
      for (const LeaseState* lease : worker->leases)
        parts_[lease->table].cache.pin(lease->keys, started_ == ended_);
    }
  }

  void resume(Lock& lock) {
    for (TablePart& table : parts_) table.cache.unpin();
    for (WorkerState* worker : workers_) {
      if (worker->blocked) worker->since_call = {};
    }
    pausing_.reset();
    ++pauses_;
    lock.unlock();
    wake_workers_.notify_all();
  }

  void note_start() {
    ++started_;
    called_.reset();
    request_bytes_ = ticks_of_leavers_ = 0;
    for (WorkerState* worker : workers_) worker->ticks = 0;
    ticks_per_round_ = schedule_.ticks_per_round(workers_.size());
    seconds_per_round_ = std::exchange(since_start_, {}).seconds();
  }

  // New intents come before those that end, so that a row which both name stays.
  void update_intents() {
    for (WorkerState* worker : workers_) {
      auto& future = worker->future;
      const auto later = future.upper_bound(worker->clock + kRoundsAhead * ticks_per_round_);
      for (auto at = future.begin(); at != later; at = future.erase(at)) {
        if (at->second.until <= worker->clock) continue;
        Cache& cache = parts_[at->second.table].cache;
        if (at->first > worker->clock + kFewestRoundsAhead * ticks_per_round_ && cache.is_full())
          break;
        cache.begin_intent(at->second.keys);
        worker->active.push_back(std::move(at->second));
      }
      std::erase_if(worker->active, [&](Intent& intent) {
        if (intent.until > worker->clock) return false;
        ended_intents_.push_back(std::move(intent));
        return true;
      });
    }
    for (const Intent& intent : ended_intents_) parts_[intent.table].cache.end_intent(intent.keys);
    ended_intents_.clear();
  }

  // Polling the network takes a core from the workers. So the thread spins only if they all wait
  // and rounds are short, and otherwise polls some dozens of times in a round.
  double poll_seconds() const {
    if (running_workers_ <= 0 && seconds_per_round_ < 0.02) return 0;
    return std::clamp(seconds_per_round_ / 64, 1e-4, 4e-3);
  }

  Communicator comm_;
  std::uint64_t bytes_before_;
  int exceptions_before_ = std::uncaught_exceptions();
  MergeSchedule schedule_;  // Like the caches, it changes only during a pause.
  std::vector<TablePart> parts_;
  std::atomic<bool> ending_ = false;  // The next barrier is the last.
  std::atomic<int> running_workers_ = 0;
  Stopwatch since_start_;  // Of the last round.
  double seconds_per_round_ = 0;

  std::mutex mutex_;  // Guards the rest, and is held throughout a pause.
  std::condition_variable wake_workers_;
  std::condition_variable wake_thread_;
  std::vector<WorkerState*> workers_;
  std::vector<Intent> ended_intents_;  // The caches still count these.
  std::vector<Ticket> tickets_;        // Keeps the results of the next round's pulls alive.
  std::size_t request_bytes_ = 0;
  std::size_t ticks_per_round_;
  std::size_t ticks_of_leavers_ = 0;
  std::uint64_t ticks_ = 0;
  std::uint64_t started_ = 0;  // Rounds. At most one is under way.
  std::uint64_t ended_ = 0;
  std::uint64_t pauses_ = 0;
  std::optional<Stopwatch> called_;
  std::optional<Stopwatch> pausing_;
  Sync sync_ = Sync::kNone;
  std::exception_ptr failure_;
  Traffic traffic_;
  std::jthread thread_;
};

}  // namespace

std::unique_ptr<Engine> make_cluster_engine(const Group& group,
                                            const std::vector<TableOptions>& tables,
                                            Policy policy) {
  return std::make_unique<ClusterEngine>(group, tables, policy);
}

}  // namespace firth
