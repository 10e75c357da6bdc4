#include "store/merge_schedule.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/matrix.h"

namespace firth {
namespace {

// Replicas need no intents and no look-ups, so they are the fastest while the tables are small.
constexpr std::uint64_t kMostReplicatedBytes = std::uint64_t{1} << 30;
constexpr double kMaxGrowth = 6;
constexpr double kScansPerGrowth = 256;
// Ranks that train long before their first merges drift to vectors that do not average well. So a
// larger stretch than this is approached gradually: no scan lasts longer than this share of the run
// so far.
constexpr double kMostFirstStretch = 20;
constexpr double kMostShareOfRun = 0.125;

}  // namespace

// The more ranks there are, the more they do between two rounds, and the sooner a row must merge.
// Two ranks tolerate far more than three, since damping takes at most a quarter off two changes.
Policy choose_policy(const std::vector<TableOptions>& tables, const StoreOptions& options,
                     std::size_t ranks) {
  std::uint64_t bytes = 0;
  for (const TableOptions& table : tables)
    bytes += table.rows * padded<float>(table.width) * sizeof(float);
  const Placement by_size =
      bytes <= kMostReplicatedBytes ? Placement::kReplicate : Placement::kAdaptive;
  const Placement placement = options.placement == Placement::kAuto ? by_size : options.placement;
  const std::size_t ticks = ranks <= 2 ? 8 : ranks <= 8 ? 2 : 1;
  // Rows are fetched in rounds, so rounds stay short beside how far ahead workers signal intents.
  const std::size_t max_ticks = placement == Placement::kReplicate ? 64 : 8;
  return {.placement = placement,
          .ranks = ranks,
          .ticks_per_round = options.ticks_per_round.value_or(ticks),
          .max_ticks_per_round = options.ticks_per_round.value_or(max_ticks),
          .ticks_per_scan = ticks,
          .staleness = options.staleness.value_or(std::max<std::size_t>(256 / ranks, 32)),
          .steps = ranks <= 2 ? 384 : std::max<std::size_t>(192 / ranks, 12),
          .max_growth = ranks <= 2 || options.staleness ? 1 : kMaxGrowth,
          .stretch = options.stretch};
}

Slice MergeSchedule::next_slice() {
  const auto ticks_per_scan = static_cast<double>(policy_.ranks * policy_.ticks_per_scan);
  const double scans = static_cast<double>(unspent_ticks_) / (ticks_per_scan * stretch());
  ticks_ += std::exchange(unspent_ticks_, 0);
  const double width = policy_.is_stretched() ? std::min(scans, 1.0) : 1;
  const Slice slice{static_cast<std::uint32_t>(phases_ % Slice::kPhases),
                    static_cast<std::uint32_t>(std::ceil(width * Slice::kPhases))};
  phases_ += slice.width;
  return slice;
}

// Two rounds to a scan, if they can be that short.
std::size_t MergeSchedule::ticks_per_round(std::size_t workers) const {
  if (!policy_.is_stretched()) return policy_.ticks_per_round;
  const auto per_scan =
      static_cast<std::size_t>(static_cast<double>(policy_.ticks_per_scan) * stretch());
  return std::clamp(per_scan / (2 * std::max<std::size_t>(workers, 1)), policy_.ticks_per_round,
                    policy_.max_ticks_per_round);
}

// Rows move fast at first, and ranks must agree on where to. Later their changes are mostly noise,
// which can wait.
double MergeSchedule::growth() const {
  return std::clamp(scans() / kScansPerGrowth, 1.0, policy_.max_growth);
}

double MergeSchedule::stretch() const {
  const double so_far =
      static_cast<double>(ticks_) / static_cast<double>(policy_.ranks * policy_.ticks_per_scan);
  return std::min(policy_.stretch, std::max(kMostFirstStretch, kMostShareOfRun * so_far));
}

}  // namespace firth
