#include "store/traffic_model.h"

#include <cmath>
#include <map>

#include "store/protocol.h"

namespace firth {
namespace {

constexpr double kScansPerEstimate = 16;  // The schedule changes little in so many.

// Rows that are used equally often.
struct RowClass {
  double rows;
  double uses_per_tick;
};

// A row that the sample hardly met is given its Good-Turing estimate, and not its own count.
std::vector<RowClass> classes_of(std::span<const std::uint64_t> uses, double ticks) {
  std::map<std::uint64_t, double> rows_by_uses;
  for (const std::uint64_t count : uses) ++rows_by_uses[count];
  std::vector<RowClass> classes;
  for (const auto& [count, rows] : rows_by_uses) {
    const auto next = rows_by_uses.upper_bound(count);
    const double estimate = count == 0 && next != rows_by_uses.end()
                                ? static_cast<double>(next->first) * next->second / rows
                                : static_cast<double>(count);
    if (estimate > 0) classes.push_back({rows, estimate / ticks});
  }
  return classes;
}

// The ranks that changed the row send their changes, and all get a recall and the result. Each
// rank makes `uses` uses of it between two merges, on average.
double bytes_of_merge(const TableOptions& table, double ranks, double uses) {
  const auto row = static_cast<double>(format_of(table).bytes() + sizeof(Key));
  return (ranks - 1) *
         (row * -std::expm1(-uses) + (row + sizeof(Key)) * -std::expm1(-ranks * uses));
}

// The scans from one merge of a row to the next, if each rank uses it `rate` times in a scan. The
// rank that happens to use it most calls the merge, and is about `lead` deviations above the mean.
double merge_period(const TableOptions& table, const MergeSchedule& schedule, double rate) {
  const auto ranks = static_cast<double>(schedule.policy().ranks);
  const double lead = std::sqrt(std::log(ranks));
  const double per_use = static_cast<double>(table.steps_per_use) / schedule.steps();
  // Solves t / staleness + per_use * (rate * t + lead * sqrt(rate * t)) = 1 for the root of t.
  const double a = 1 / schedule.staleness() + per_use * rate;
  const double b = per_use * lead * std::sqrt(rate);
  const double root = (std::sqrt(b * b + 4 * a) - b) / (2 * a);
  return std::max(1.0, 1 / (ranks * rate) + root * root);
}

}  // namespace

double expected_bytes(std::span<const TableOptions> tables, const Policy& policy,
                      const RunSample& run) {
  std::vector<std::vector<RowClass>> classes;
  classes.reserve(tables.size());
  for (const auto& uses : run.uses)
    classes.push_back(classes_of(uses, static_cast<double>(run.sampled_ticks)));
  const auto ranks = static_cast<double>(policy.ranks);
  const double ticks_per_flush =
      static_cast<double>(run.ticks) / ranks / static_cast<double>(run.flushes);

  MergeSchedule schedule(policy);
  double bytes = 0;
  for (std::uint64_t done = 0; done < run.ticks;) {
    const double first_scan = schedule.scans();
    const std::uint64_t first_tick = done;
    while (done < run.ticks && schedule.scans() < first_scan + kScansPerEstimate) {
      const std::uint64_t ticks =
          policy.ranks * run.workers * schedule.ticks_per_round(run.workers);
      schedule.add_ticks(ticks);
      schedule.next_slice();
      done += ticks;
    }
    const double ticks = static_cast<double>(std::min(done, run.ticks) - first_tick) / ranks;
    const double ticks_per_scan =
        static_cast<double>(done - first_tick) / ranks / (schedule.scans() - first_scan);
    for (std::size_t table = 0; table < tables.size(); ++table) {
      for (const auto [rows, uses_per_tick] : classes[table]) {
        const double period =
            ticks_per_scan * merge_period(tables[table], schedule, uses_per_tick * ticks_per_scan);
        // A flush cuts a period short, by half on average.
        const double merges = std::max(1 / period + 0.5 / ticks_per_flush, 1 / ticks_per_flush);
        bytes +=
            rows * ticks * merges * bytes_of_merge(tables[table], ranks, uses_per_tick / merges);
      }
    }
  }
  return bytes;
}

}  // namespace firth
