// The executor of --deterministic. In each superstep, each of a fixed number of logical workers
// trains one block on private copies of its rows, and the copies are then merged as those of ranks
// are. Threads only divide that fixed work among them, so their number does not change the result.

#include <array>
#include <atomic>
#include <cstring>

#include "base/workers.h"
#include "embed/executors/executor.h"
#include "kernels/row_changes.h"

namespace firth {
namespace {

// Results depend on it. More would allow more threads, and cost quality.
constexpr std::size_t kLogicalWorkers = 8;

// A logical worker's copies of the distinct rows that its block uses in one table.
class Copies {
 public:
  explicit Copies(const TableOptions& table)
      : slot_of_(table.rows, kAbsent), rows_(table.rows, table.width, Backing::kAsUsed) {}

  Rows rows() { return {rows_.data(), rows_.stride()}; }
  std::span<const Slot> slots() const { return slots_; }
  std::span<const Key> keys() const { return keys_; }

  const float* find(Key key) const {
    return slot_of_[key] == kAbsent ? nullptr : rows_[slot_of_[key]].data();
  }

  void take(std::span<const Key> keys, Rows table) {
    for (const Key key : keys_) slot_of_[key] = kAbsent;
    keys_.resize(keys.size() + 1);
    slots_.resize(keys.size());
    Slot count = 0;
    for (std::size_t i = 0; i < keys.size(); ++i) {  // Without a branch, which would mispredict.
      Slot& slot = slot_of_[keys[i]];
      slots_[i] = slot = std::min(slot, count);
      keys_[count] = keys[i];
      count += slot == count ? 1 : 0;
    }
    keys_.resize(count);
    const std::size_t bytes = rows_.stride() * sizeof(float);
    for (Slot slot = 0; slot < count; ++slot) {
      if (slot + kRowsAhead < count) prefetch_bytes(table[keys_[slot + kRowsAhead]], bytes);
      std::memcpy(rows_[slot].data(), table[keys_[slot]], bytes);
    }
  }

 private:
  static constexpr Slot kAbsent = 0xFFFFFFFF;

  std::vector<Slot> slot_of_;
  std::vector<Key> keys_;
  std::vector<Slot> slots_;
  Matrix<float> rows_;
};

class DeterministicExecutor final : public Executor {
 public:
  DeterministicExecutor(const TrainingContext& context, const Resources& resources)
      : context_(context), threads_(std::min(resources.threads, kLogicalWorkers)) {
    const std::vector<TableOptions>& tables = context.parameters.tables();
    format_ = {padded<float>(context.parameters.own_dim()), tables[kInputTable].state_columns};
    copies_.resize(tables.size());
    for (std::size_t worker = 0; worker < kLogicalWorkers; ++worker) {
      workspaces_[worker].dim = context.parameters.own_dim();
      for (std::size_t table = 0; table < tables.size(); ++table)
        copies_[table].emplace_back(tables[table]);
    }
  }

  void run(const std::function<bool()>& keep_going) override {
    Worker worker = context_.parameters.store().worker();
    std::vector<Lease> leases;
    tables_.clear();
    for (std::size_t table = 0; table < copies_.size(); ++table) {
      const Lease& lease = leases.emplace_back(worker.lease_all(table));
      tables_.push_back({lease.base(), lease.stride()});
    }

    std::atomic<bool> pause = false;
    Barrier trained(threads_, [this] {
      for (std::size_t w = 0; w < busy_; ++w) context_.finish(batches_[w], losses_[w]);
      next_ = 0;
    });
    Barrier merged(threads_, [&] { begin_superstep(pause); });
    const auto work = [&](std::size_t, const std::stop_token& failed) {
      Matrix<float> scratch(1, format_.columns);
      while (merged.wait(failed) && busy_ > 0) {
        for (std::size_t w = next_++; w < busy_; w = next_++) train(w);
        if (!trained.wait(failed)) return;
        for (std::size_t job = next_++; job < tables_.size() * busy_; job = next_++)
          merge(job % tables_.size(), job / tables_.size(), scratch.data());
      }
    };
    run_workers(threads_, work, [&] {
      if (!keep_going()) pause = true;
      return true;
    });
  }

 private:
  void begin_superstep(bool pause) {
    next_ = 0;
    for (busy_ = 0; busy_ < kLogicalWorkers && !pause; ++busy_) {
      const auto task = context_.schedule.take();
      if (!task) break;
      batches_[busy_].task = *task;
    }
  }

  void train(std::size_t worker) {
    ExampleBatch& batch = batches_[worker];
    context_.examples.load(batch);
    context_.make_batch(batch);
    std::vector<LeasedRows> leased;
    for (std::size_t table = 0; table < tables_.size(); ++table) {
      Copies& copies = copies_[table][worker];
      copies.take(batch.rows(table), tables_[table]);
      leased.push_back({copies.rows(), copies.slots()});
    }
    losses_[worker] = context_.objective.train(batch, leased, workspaces_[worker]);
  }

  // Merges the rows that this worker is the first to have a copy of.
  void merge(std::size_t table, std::size_t worker, float* scratch) {
    const std::span<const Copies> all = std::span(copies_[table]).first(busy_);
    std::vector<Key> keys;
    std::ranges::copy_if(all[worker].keys(), std::back_inserter(keys), [&](Key key) {
      return std::ranges::none_of(all.first(worker), [&](auto& each) { return each.find(key); });
    });
    std::array<const float*, kLogicalWorkers> rows{};
    for (std::size_t i = 0; i < keys.size(); ++i) {
      if (i + kRowsAhead < keys.size())
        prefetch_bytes(tables_[table][keys[i + kRowsAhead]], format_.bytes());
      std::size_t count = 0;
      for (const Copies& each : all.subspan(worker)) {
        rows[count] = each.find(keys[i]);
        count += rows[count] == nullptr ? 0 : 1;
      }
      merge_copies(format_, std::span(rows).first(count), tables_[table][keys[i]], scratch);
    }
  }

  TrainingContext context_;
  std::size_t threads_;
  RowFormat format_;
  std::vector<Rows> tables_;                 // Valid while `run` holds its leases.
  std::vector<std::vector<Copies>> copies_;  // By table and worker.
  std::array<ExampleBatch, kLogicalWorkers> batches_;
  std::array<Workspace, kLogicalWorkers> workspaces_;
  std::array<double, kLogicalWorkers> losses_{};
  std::size_t busy_ = 0;  // The workers that have a block in this superstep.
  std::atomic<std::size_t> next_ = 0;
};

}  // namespace

std::unique_ptr<Executor> make_deterministic_executor(const TrainingContext& context,
                                                      const Resources& resources) {
  return std::make_unique<DeterministicExecutor>(context, resources);
}

}  // namespace firth
