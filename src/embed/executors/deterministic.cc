// The executor of --deterministic. In each superstep, a fixed number of blocks are trained, each on
// private copies of its rows, and their changes are then merged in order, as those of ranks are.
// Threads only divide that fixed work among them, so their number does not change the result.

#include <array>
#include <atomic>

#include "base/workers.h"
#include "embed/executors/executor.h"
#include "kernels/block_changes.h"
#include "store/whole_table.h"

namespace firth {
namespace {

constexpr std::size_t kMergeJobs = 256;  // For each table. Frequent rows make them very uneven.

class DeterministicExecutor final : public Executor {
 public:
  DeterministicExecutor(const TrainingContext& context, const Resources& resources)
      : context_(context),
        format_{padded<float>(context.parameters.own_dim()),
                context.parameters.tables()[kInputTable].state_columns, true},
        blocks_(blocks_in_superstep(context.examples.blocks() * context.hyper.epochs)),
        threads_(std::min(resources.threads, blocks_)) {
    for (const TableOptions& table : context.parameters.tables()) {
      changes_.emplace_back(blocks_, BlockChanges(table.rows));
      for (Scratch& scratch : threads_)
        scratch.copies.emplace_back(table.rows, table.width, Backing::kAsUsed);
    }
    for (Scratch& scratch : threads_) {
      scratch.workspace.dim = context.parameters.own_dim();
      scratch.slots.resize(changes_.size());
    }
  }

  void run(const std::function<bool()>& keep_going) override {
    Worker worker = context_.parameters.store().worker();
    std::vector<Lease> leases;
    tables_.clear();
    for (std::size_t table = 0; table < changes_.size(); ++table) {
      const Lease& lease = leases.emplace_back(lease_whole_table(worker, table));
      tables_.push_back({lease.base(), lease.stride()});
    }

    std::atomic<bool> pause = false;
    Barrier trained(threads_.size(), [this] {
      for (std::size_t i = 0; i < busy_; ++i) context_.schedule.finish(tasks_[i], tallies_[i]);
      next_ = 0;
    });
    Barrier merged(threads_.size(), [&] { begin_superstep(pause); });
    const auto work = [&](std::size_t thread, const std::stop_token& failed) {
      while (merged.wait(failed) && busy_ > 0) {
        for (std::size_t block = next_++; block < busy_; block = next_++)
          train(block, threads_[thread]);
        if (!trained.wait(failed)) return;
        for (std::size_t job = next_++; job < tables_.size() * kMergeJobs; job = next_++)
          merge(job % tables_.size(), job / tables_.size());
      }
    };
    run_workers(threads_.size(), work, [&] {
      if (!keep_going()) pause = true;
      return true;
    });
  }

 private:
  // One thread's, used again for each block so that it stays in the cache.
  struct Scratch {
    ExampleBatch batch;
    Workspace workspace;
    std::vector<Matrix<float>> copies;  // By table.
    std::vector<std::vector<Slot>> slots;
  };

  void begin_superstep(bool pause) {
    next_ = 0;
    for (busy_ = 0; busy_ < blocks_ && !pause; ++busy_) {
      const auto task = context_.schedule.take();
      if (!task) break;
      tasks_[busy_] = *task;
    }
  }

  void train(std::size_t block, Scratch& scratch) {
    ExampleBatch& batch = scratch.batch;
    batch.task = tasks_[block];
    context_.examples.load(batch);
    context_.make_batch(batch);
    std::vector<LeasedRows> leased;
    for (std::size_t table = 0; table < tables_.size(); ++table) {
      const Rows copies = {scratch.copies[table].data(), scratch.copies[table].stride()};
      std::vector<Slot>& slots = scratch.slots[table];
      slots.resize(batch.rows(table).size());
      copy_rows(format_, batch.rows(table), tables_[table], copies, slots, changes_[table][block]);
      leased.push_back({copies, slots});
    }
    tallies_[block] =
        context_.tally(batch, context_.objective.train(batch, leased, scratch.workspace));
    for (std::size_t table = 0; table < tables_.size(); ++table)
      record_changes(format_, tables_[table], leased[table].rows, changes_[table][block]);
  }

  void merge(std::size_t table, std::size_t job) {
    const std::span<const BlockChanges> blocks = std::span(changes_[table]).first(busy_);
    const Range groups = even_part(blocks[0].used.size(), job, kMergeJobs);
    if (groups.size() > 0) merge_blocks(format_, blocks, groups, tables_[table]);
  }

  TrainingContext context_;
  RowFormat format_;
  std::size_t blocks_;  // In a full superstep.
  std::vector<Scratch> threads_;
  std::vector<Rows> tables_;                        // Valid while `run` holds its leases.
  std::vector<std::vector<BlockChanges>> changes_;  // By table and block.
  std::array<Task, kMostMergedBlocks> tasks_{};
  std::array<Tally, kMostMergedBlocks> tallies_{};
  std::size_t busy_ = 0;  // The blocks in this superstep.
  std::atomic<std::size_t> next_ = 0;
};

}  // namespace

// The blocks of a superstep cannot see each other's changes, so quality follows the number of
// supersteps in the run. A short run therefore has fewer blocks in each.
std::size_t blocks_in_superstep(std::size_t blocks_in_run) {
  constexpr std::size_t kFewestSupersteps = 256;
  constexpr std::size_t kUnit = 8;  // Most numbers of threads divide its multiples evenly.
  return std::clamp(blocks_in_run / kFewestSupersteps / kUnit * kUnit, kUnit, kMostMergedBlocks);
}

std::unique_ptr<Executor> make_deterministic_executor(const TrainingContext& context,
                                                      const Resources& resources) {
  return std::make_unique<DeterministicExecutor>(context, resources);
}

}  // namespace firth
