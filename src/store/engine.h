// What stands behind the public store: one engine for a rank alone, and one for several.
// Their callers have checked every table, key and size.
#pragma once

#include <map>
#include <memory>
#include <thread>
#include <vector>

#include "base/stopwatch.h"
#include "firth/store.h"
#include "store/protocol.h"

namespace firth {

struct Intent {
  std::size_t table;
  std::vector<Key> keys;
  std::uint64_t until;
};

struct WorkerState {
  std::uint64_t clock = 0;
  // The rest is for several ranks.
  std::size_t ticks = 0;            // Since the last round.
  std::uint64_t awaited_round = 0;  // The last round that it has waited for.
  bool blocked = false;  // It waits inside the store, so the rows of its leases may change.
  std::uint64_t last_request_round = 0;
  Stopwatch since_call;
  std::vector<const LeaseState*> leases;
  std::multimap<std::uint64_t, Intent> future;  // Intents not yet acted on, by their first clock.
  std::vector<Intent> active;
};

// A lease, from when it is asked for until it is given back.
struct LeaseState {
  Engine& engine;
  WorkerState& worker;
  std::size_t table;
  std::span<const Key> keys;
  std::thread::id thread = std::this_thread::get_id();
  Matrix<float>* rows = nullptr;
  std::span<const std::uint32_t> slots;
  std::vector<std::uint32_t> slot_buffer;
};

struct PendingRequest {
  std::uint64_t round = 0;  // It is done when this one has ended.
  std::vector<float> result;
};

struct Request {
  Operation operation;
  std::size_t table;
  std::span<const Key> keys;
  std::span<const float> values;  // Empty for a pull.
  Ticket ticket;

  const float* values_of(std::size_t i) const {
    return values.data() + i * (values.size() / keys.size());
  }
  float* result_of(std::size_t i) const {
    return ticket->result.data() + i * (ticket->result.size() / keys.size());
  }
};

class Engine {
 public:
  Engine(std::vector<TableOptions> tables, Placement placement)
      : tables_(std::move(tables)), placement_(placement) {}
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  const std::vector<TableOptions>& tables() const { return tables_; }
  Placement placement() const { return placement_; }

  virtual void open(LeaseState& lease) = 0;
  virtual void start(WorkerState& worker, const Request& request) = 0;

  // A rank alone has nothing to do for these.
  virtual void join(WorkerState& /*worker*/) {}
  virtual void leave(WorkerState& /*worker*/) noexcept {}
  virtual void advance(WorkerState& worker) { ++worker.clock; }
  virtual void intend(WorkerState& /*worker*/, std::size_t /*table*/, std::span<const Key> /*keys*/,
                      std::uint64_t /*from*/, std::uint64_t /*until*/) {}
  virtual void close(LeaseState& /*lease*/) noexcept {}
  virtual void wait(WorkerState& /*worker*/, const PendingRequest& /*pending*/) {}
  virtual void sync(bool /*flush*/) {}
  virtual Presence presence(std::size_t /*table*/, Key /*key*/) { return Presence::kRelocated; }
  virtual Traffic traffic() { return {}; }

 private:
  std::vector<TableOptions> tables_;
  Placement placement_;
};

std::unique_ptr<Engine> make_solo_engine(const std::vector<TableOptions>& tables,
                                         Placement placement);
std::unique_ptr<Engine> make_cluster_engine(const Group& group,
                                            const std::vector<TableOptions>& tables, Policy policy);

}  // namespace firth
