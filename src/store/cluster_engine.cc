// Decides when this rank takes part in a round.
//
// A round is called by a worker that has used up its ticks or lacks a row, or by another rank's
// first message. It starts when every worker here is waiting for it or idle, so that rounds keep
// the pace of the work and not of the clock. The last thread to wait runs it. A thread of the
// engine's own listens for the other ranks, and runs the round when no worker does.
#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <utility>

#include "store/engine.h"
#include "store/round.h"

namespace firth {
namespace {

constexpr double kIdleSeconds = 0.01;     // A worker that has made no call for so long is idle.
constexpr double kOverdueSeconds = 0.25;  // A round that has waited so long blocks new leases.
// An intent is acted on this many rounds ahead, so a row that is wanted again that soon stays.
constexpr std::size_t kRoundsAhead = 16;
constexpr std::size_t kMostRequestBytes = std::size_t{1} << 25;

class ClusterEngine final : public Engine {
 public:
  ClusterEngine(const Group& group, const std::vector<TableOptions>& tables, Policy policy)
      : Engine(tables, policy.placement),
        comm_(group),
        ticks_per_round_(policy.ticks_per_round),
        bytes_before_(comm_.transport().bytes_sent()) {
    for (const TableOptions& table : tables) {
      parts_.emplace_back(table, comm_, policy);
      if (policy.placement == Placement::kReplicate) traffic_.replicas += table.rows;
    }
    listener_ = std::jthread([this](const std::stop_token& stop) { listen(stop); });
  }

  ~ClusterEngine() override try {
    if (std::uncaught_exceptions() != exceptions_before_) return;
    ending_ = true;
    ClusterEngine::sync(false);
  } catch (const std::exception&) {
    return;  // The group has failed, and its next use will say how.
  }

  void join(WorkerState& worker) override {
    Lock lock = enter(worker);
    workers_.push_back(&worker);
  }

  void leave(WorkerState& worker) noexcept override {
    const Lock lock(mutex_);
    std::erase(workers_, &worker);
    std::ranges::move(worker.active, std::back_inserter(ended_intents_));
    wake_listener_.notify_one();
  }

  void advance(WorkerState& worker) override {
    Lock lock = enter(worker);
    ++worker.clock;
    if (++worker.ticks >= ticks_per_round_) await_round(lock, worker);
  }

  void intend(WorkerState& worker, std::size_t table, std::span<const Key> keys, std::uint64_t from,
              std::uint64_t until) override {
    if (placement() == Placement::kReplicate || placement() == Placement::kStatic) return;
    Intent intent{table, {keys.begin(), keys.end()}, until};
    const Lock lock = enter(worker);
    worker.future.emplace(from, std::move(intent));
  }

  void open(LeaseState& lease) override {
    Cache& cache = parts_[lease.table].cache;
    lease.rows = &cache.rows();
    Lock lock = enter(lease.worker);
    lease.worker.leases.push_back(&lease);  // No round starts now, unless this worker waits.
    lock.unlock();
    const auto [slots, absent] = cache.find(lease.keys, lease.slot_buffer);
    lock.lock();
    traffic_.accesses += slots.size();
    traffic_.local_accesses += slots.size() - absent;
    if (absent > 0) await_round(lock, lease.worker);
    lock.unlock();
    lease.slots = absent > 0 ? cache.find(lease.keys, lease.slot_buffer).first : slots;
  }

  void close(LeaseState& lease) noexcept override {
    parts_[lease.table].cache.touch(lease.slots);
    const Lock lock(mutex_);
    std::erase(lease.worker.leases, &lease);
    lease.worker.since_call = {};
    if (overdue_) wake_listener_.notify_one();
  }

  void start(WorkerState& worker, const Request& request) override {
    Lock lock = enter(worker);
    TablePart& table = parts_[request.table];
    // A compact copy is too coarse to be read out, and nothing may overtake an earlier request.
    const bool may_stay =
        worker.last_request_round <= rounds_ && request.operation != Operation::kSet &&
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
        request.ticket->round = worker.last_request_round = rounds_ + 1;
        request_bytes_ += sizeof(Key) + table.cache.rows().width() * sizeof(float);
      }
    }
    traffic_.accesses += request.keys.size();
    if (request.ticket->round > 0) tickets_.push_back(request.ticket);
    if (request_bytes_ > kMostRequestBytes) await_round(lock, worker);
  }

  void wait(WorkerState& worker, const PendingRequest& pending) override {
    Lock lock = enter(worker);
    if (pending.round > rounds_) await_round(lock, worker);
  }

  void sync(bool flush) override {
    Lock lock(mutex_);
    for (const WorkerState* worker : workers_) {
      for (const LeaseState* lease : worker->leases) {
        if (lease->thread == std::this_thread::get_id())
          fail<Error>("a thread must give back its leases before a barrier or a flush");
      }
    }
    sync_ = flush ? Sync::kFlush : Sync::kBarrier;
    call_round();
    await(lock, [this] { return sync_ == Sync::kNone; });
  }

  Presence presence(std::size_t table, Key key) override {
    Lock lock(mutex_);
    await(lock, [this] { return !running_; });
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

  // Returns the lock at a time when no round is under way or overdue.
  Lock enter(WorkerState& worker) {
    Lock lock(mutex_);
    if (failure_) std::rethrow_exception(failure_);
    if (overdue_ && !running_) await_round(lock, worker);
    await(lock, [this] { return !running_; });
    worker.since_call = {};
    return lock;
  }

  void await_round(Lock& lock, WorkerState& worker) {
    const Stopwatch waited;
    worker.awaited_round = rounds_ + 1;
    call_round();
    await(lock, [&] { return rounds_ >= worker.awaited_round; });
    worker.since_call = {};
    traffic_.seconds_waiting +=
        waited.seconds() / static_cast<double>(std::max<std::size_t>(1, workers_.size()));
  }

  void await(Lock& lock, const std::function<bool()>& done) {
    while (!done()) {
      if (failure_ && !running_) std::rethrow_exception(failure_);  // Leases outlast a round.
      if (!try_round(lock)) round_ended_.wait(lock);
    }
  }

  void call_round() {
    if (!called_) called_.emplace();
  }

  bool is_paused(const WorkerState& worker) const {
    return worker.awaited_round > rounds_ ||
           (worker.leases.empty() &&
            (overdue_ || sync_ != Sync::kNone || worker.since_call.seconds() > kIdleSeconds));
  }

  bool all_paused() const {
    return std::ranges::all_of(workers_, [this](auto* worker) { return is_paused(*worker); });
  }

  bool try_round(Lock& lock) {
    if (!called_ || running_ || failure_ || !all_paused()) return false;
    running_ = true;
    called_.reset();
    try {
      run_rounds(lock);
      ++rounds_;
    } catch (...) {
      if (!lock) lock.lock();
      note_failure();
    }
    running_ = overdue_ = false;
    round_ended_.notify_all();
    return true;
  }

  void run_rounds(Lock& lock) {
    Traffic moves;
    for (bool flush = false;; flush = true) {
      update_intents();
      const Sync own = sync_;
      lock.unlock();
      const Sync joint = run_round(parts_, comm_, own, flush, moves);
      lock.lock();
      if (joint == Sync::kFlush && !flush) continue;
      if (joint == Sync::kNone) break;
      sync_ = Sync::kNone;
      if (ending_) listener_.request_stop();  // Other ranks may now end, and that is no failure.
      break;
    }
    traffic_ += moves;
    tickets_.clear();
    request_bytes_ = 0;
    for (WorkerState* worker : workers_) {
      worker->ticks = 0;
      if (worker->awaited_round > rounds_) worker->since_call = {};
    }
  }

  // New intents come before those that end, so that a row which both name stays.
  void update_intents() {
    for (const WorkerState* worker : workers_) {
      for (const LeaseState* lease : worker->leases) parts_[lease->table].cache.pin(lease->keys);
    }
    for (WorkerState* worker : workers_) {
      auto& future = worker->future;
      const auto later = future.upper_bound(worker->clock + kRoundsAhead * ticks_per_round_);
      for (auto at = future.begin(); at != later; at = future.erase(at)) {
        if (at->second.until <= worker->clock) continue;
        parts_[at->second.table].cache.begin_intent(at->second.keys);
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

  void listen(const std::stop_token& stop) try {
    Lock lock(mutex_);
    for (Stopwatch quiet; !stop.stop_requested() && !failure_;) {
      if (!running_) {
        const std::uint64_t rounds = rounds_;
        lock.unlock();
        const bool has_request = comm_.has_message();
        lock.lock();
        if (!running_ && rounds == rounds_) {
          comm_.transport().check_all_present();
          if (has_request) call_round();
        }
      }
      if (called_ && called_->seconds() > kOverdueSeconds) overdue_ = true;
      if (try_round(lock)) quiet = {};
      const double nap =
          !running_ && all_paused() ? std::clamp(quiet.seconds() / 16, 2e-5, 1e-3) : kIdleSeconds;
      wake_listener_.wait_for(lock, std::chrono::duration<double>(nap));
    }
  } catch (...) {
    const Lock lock(mutex_);
    note_failure();
    round_ended_.notify_all();
  }

  // It tells the other ranks itself, since this one's threads may all be waiting for them.
  void note_failure() {
    if (!failure_) failure_ = std::current_exception();
    comm_.transport().announce_failure(failure_);
  }

  Communicator comm_;
  std::size_t ticks_per_round_;
  std::uint64_t bytes_before_;
  int exceptions_before_ = std::uncaught_exceptions();
  std::vector<TablePart> parts_;
  std::atomic<bool> ending_ = false;  // The next barrier is the last.

  std::mutex mutex_;  // Guards the rest.
  std::condition_variable round_ended_;
  std::condition_variable wake_listener_;
  std::vector<WorkerState*> workers_;
  // Intents that have ended, which the caches have yet to learn.
  std::vector<Intent> ended_intents_;
  std::vector<Ticket> tickets_;  // Keeps the results of the next round's pulls alive.
  std::size_t request_bytes_ = 0;
  std::uint64_t rounds_ = 0;
  std::optional<Stopwatch> called_;
  bool overdue_ = false;
  bool running_ = false;
  Sync sync_ = Sync::kNone;
  std::exception_ptr failure_;
  Traffic traffic_;
  std::jthread listener_;
};

}  // namespace

std::unique_ptr<Engine> make_cluster_engine(const Group& group,
                                            const std::vector<TableOptions>& tables,
                                            Policy policy) {
  return std::make_unique<ClusterEngine>(group, tables, policy);
}

}  // namespace firth
