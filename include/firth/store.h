// The parameter store: tables of rows that the ranks of a group train together.
//
// Workers signal which rows they will need, and the store relocates or replicates those rows to
// their ranks, as in AdaPM (Renz-Wieland et al., "Good Intentions: Adaptive Parameter Management
// via Intent Signaling"). A lease then gives the rows as plain memory, so one training loop serves
// a laptop and a cluster. With one rank a lease copies and locks nothing. docs/store.md states the
// guarantees.
//
// It holds floats only. LDA's integer counts are in a separate, simpler store, with no placement.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "firth/account.h"
#include "firth/group.h"
#include "firth/options.h"

namespace firth {

class Engine;
struct LeaseState;
struct PendingRequest;
struct WorkerState;

using Key = std::uint32_t;  // A row's number in its table.

// How the changes that several ranks make to one row at the same time are combined.
enum class Merge : std::uint8_t {
  kSum,
  kDamped,  // For gradient steps: the sum, scaled down as far as they point the same way.
};

struct TableOptions {
  std::size_t rows = 0;
  std::size_t width = 0;
  Merge merge = Merge::kSum;
  // Quantises copies and their changes to 8 bits a number for the network. The master copy of each
  // row, at its home rank, keeps all 32.
  bool compact = false;
  // The last columns may be an optimiser's state, which is always summed, and is 16 bits a number
  // when compact. The columns before them must be a multiple of 16.
  std::size_t state_columns = 0;
  // A replica is merged early once it has taken many gradient steps. Each time that a lease names
  // the row counts as this many.
  std::size_t steps_per_use = 1;
  // Fills a row of zeros, in the same way on every rank. Threads call it, while the store is made.
  std::function<void(Key, std::span<float>)> initial;
};

struct StoreOptions {
  Placement placement = Placement::kAuto;
  // The defaults of the next two fall as the ranks grow.
  // A worker whose clock has advanced this often since the last round waits for the next to start.
  std::optional<std::size_t> ticks_per_round;
  // The most rounds that a change stays in a replica. Its default grows as the rounds go by.
  std::optional<std::size_t> staleness;
  // Merges replicas this many times less often. A run that is this many times as long then sends no
  // more. Staleness is counted in scans, which each last this many times a round's default ticks.
  double stretch = 1;
};

// Rows as plain memory. It must not outlive its keys or its worker.
class Lease {
 public:
  Lease(Lease&&) noexcept;
  Lease& operator=(Lease&&) = delete;
  ~Lease();  // Hands the changes to the store.

  // The row of `keys[i]` starts on a cache line, at `base() + slots()[i] * stride()`.
  float* base() const;
  std::size_t stride() const;
  std::span<const std::uint32_t> slots() const;
  std::span<float> operator[](std::size_t i) const;

 private:
  friend class Worker;
  explicit Lease(std::unique_ptr<LeaseState> lease);
  std::unique_ptr<LeaseState> state_;
};

// A handle for a pull, a push or a set that may still be under way, like an `MPI_Request`.
using Ticket = std::shared_ptr<PendingRequest>;

// Draws keys in proportion to fixed weights. Threads may share it.
class Distribution {
 public:
  // The weights are finite and not negative, and one at least is positive.
  Distribution(const Group& group, std::span<const double> weights,
               Sampling sampling = Sampling::kExact);

  // The same seed gives the same keys. When pooled, the repeats of a draw lie far apart for a
  // caller who takes `at_once` keys at a time.
  void draw(std::span<Key> keys, std::uint64_t seed, std::size_t at_once = 1) const;

 private:
  struct Table;
  std::shared_ptr<const Table> table_;
};

// One thread's handle on the store. Tables are numbered in the order in which they were given, and
// keys may repeat. It must not outlive its store.
class Worker {
 public:
  Worker(Worker&&) noexcept;
  Worker& operator=(Worker&&) = delete;
  ~Worker();  // Ends its intents.

  // The clock starts at 0, and counts whatever the worker likes, such as batches.
  std::uint64_t clock() const;
  void advance();

  // The worker will use these rows while its clock is at least `from` and below `until`.
  void intent(std::size_t table, std::span<const Key> keys, std::uint64_t from,
              std::uint64_t until);
  // Draws keys, and signals the intent to use them.
  std::vector<Key> prepare_sample(std::size_t table, const Distribution& distribution,
                                  std::size_t count, std::uint64_t seed, std::uint64_t from,
                                  std::uint64_t until);

  // Waits for the rows that are not here. Workers of one rank who lease a row share its memory.
  Lease lease(std::size_t table, std::span<const Key> keys);

  // These take effect in order, and return before they have. `values` has one row for each key.
  Ticket pull(std::size_t table, std::span<const Key> keys);
  Ticket push(std::size_t table, std::span<const Key> keys, std::span<const float> values);
  Ticket set(std::size_t table, std::span<const Key> keys, std::span<const float> values);
  // Returns a pull's rows, once.
  std::vector<float> wait(const Ticket& ticket);

 private:
  friend class Store;
  explicit Worker(Engine& engine);
  Engine* engine_;
  std::unique_ptr<WorkerState> state_;
};

// Whether a rank holds a copy of a row. The master copy, at the row's home rank, does not count.
enum class Presence : std::uint8_t { kAbsent, kReplica, kRelocated };

class Store {
 public:
  // Every rank makes it with the same tables and options.
  Store(const Group& group, const std::vector<TableOptions>& tables,
        const StoreOptions& options = {});
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;
  ~Store();  // Serves the other ranks until they are done too.

  Worker worker() const;

  // One thread of every rank calls these, with no lease held, and waits for the other ranks.
  void barrier() const;
  void flush() const;  // After it, every rank sees every change that was made before it.

  Placement placement() const;  // Never `kAuto`.
  Presence presence(std::size_t table, Key key) const;
  Traffic traffic() const;  // Of this rank.

 private:
  std::unique_ptr<Engine> engine_;
};

}  // namespace firth
