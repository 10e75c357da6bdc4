// When replicas are merged. Every rank keeps the same schedule, since each feeds it the same ticks.
//
// A scan looks at every replica once, ages the changed ones, and sends those that are due to be
// merged. By default each round makes one whole scan. A stretched schedule spreads a scan over
// several rounds, a slice of the keys in each, so that the network carries an even load and a round
// is short beside the time between two merges of a row.
#pragma once

#include <cstdint>
#include <vector>

#include "firth/store.h"

namespace firth {

inline constexpr double kMostStretch = 1e6;

// The store's options, with nothing left to a default.
struct Policy {
  Placement placement;
  std::size_t ranks;
  std::size_t ticks_per_round;
  std::size_t max_ticks_per_round;  // What stretching may raise that to.
  std::size_t ticks_per_scan;       // Of one rank's workers together, before stretching.
  std::size_t staleness;            // A changed replica is due after this many scans,
  std::size_t steps;                // or this many steps, before stretching.
  double max_growth;                // As scans go by, those two grow to this many times as much.
  double stretch;

  bool is_stretched() const { return stretch > 1; }
};

Policy choose_policy(const std::vector<TableOptions>& tables, const StoreOptions& options,
                     std::size_t ranks);

// The keys that one round scans. Each run of `kRun` keys has a phase, hashed from its number.
struct Slice {
  static constexpr std::size_t kRun = 32;
  static constexpr std::uint32_t kPhases = 1 << 16;

  std::uint32_t first = 0;
  std::uint32_t width = kPhases;  // It wraps around.
  bool flush = false;             // Every changed row in it is due.

  static std::uint32_t phase_of(Key key) { return Key{key / Key{kRun} * 0x9E3779B9U} >> 16; }
  bool contains(Key key) const { return (phase_of(key) - first) % kPhases < width; }
  bool ends_flush() const { return flush && first + width == kPhases; }
};

class MergeSchedule {
 public:
  explicit MergeSchedule(const Policy& policy) : policy_(policy) {}

  // Notes the ticks that the workers of all ranks made before the last round.
  void add_ticks(std::uint64_t ticks) { unspent_ticks_ += ticks; }
  Slice next_slice();

  const Policy& policy() const { return policy_; }
  double scans() const { return static_cast<double>(phases_) / Slice::kPhases; }
  // The policy's values as they stand now, with growth and stretching.
  double steps() const { return static_cast<double>(policy_.steps) * growth() * stretch(); }
  double staleness() const { return static_cast<double>(policy_.staleness) * growth(); }
  std::size_t ticks_per_round(std::size_t workers) const;

 private:
  double growth() const;
  double stretch() const;

  Policy policy_;
  std::uint64_t phases_ = 0;  // Scanned so far.
  std::uint64_t ticks_ = 0;
  std::uint64_t unspent_ticks_ = 0;
};

}  // namespace firth
