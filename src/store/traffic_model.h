// Predicts the bytes that a run with replicated tables sends. A short trial cannot tell: most rows
// are merged only a few times in a whole run, when their changes have grown old.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "store/merge_schedule.h"

namespace firth {

struct RunSample {
  std::vector<std::vector<std::uint64_t>> uses;  // How often the sampled ticks lease each row.
  std::uint64_t sampled_ticks = 0;
  std::uint64_t ticks = 0;  // In the whole run, of all workers.
  std::size_t workers = 1;  // On each rank.
  std::size_t flushes = 1;
};

// By all ranks together.
double expected_bytes(std::span<const TableOptions> tables, const Policy& policy,
                      const RunSample& run);

}  // namespace firth
