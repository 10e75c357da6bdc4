// Merges the key tables of an input's chunks into one. Most of a chunk's keys are already known,
// and any thread can look those up early, so that only the new ones wait for the chunk's turn.
#pragma once

#include <mutex>
#include <shared_mutex>

#include "base/key_table.h"

namespace firth {

class SharedKeys {
 public:
  static constexpr Id kAbsent = -1;

  // While threads use this, nothing else may change the table.
  explicit SharedKeys(KeyTable& keys) : keys_(keys) {}

  // The id of each of the chunk's keys, or `kAbsent`. Threads may call it at any time.
  std::vector<Id> find_all(const KeyTable& chunk) const;
  // Fills in those that were absent, adding the keys that still are. One thread calls it at a time,
  // and only that thread may read the table directly.
  void add_absent(const KeyTable& chunk, std::span<Id> ids);

 private:
  KeyTable& keys_;
  mutable std::shared_mutex mutex_;
  mutable std::mutex turnstile_;  // A waiting writer holds it, or readers could starve the writer.
};

}  // namespace firth
