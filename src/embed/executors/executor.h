// An executor decides which thread, rank or device trains which block, and on which copy of the
// rows.
#pragma once

#include "embed/training_context.h"
#include "model/trainer.h"

namespace firth {

class Executor {
 public:
  Executor() = default;
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;
  virtual ~Executor() = default;

  // Trains the rest of the epoch's blocks, or pauses soon after `keep_going` returns false.
  virtual void run(const std::function<bool()>& keep_going) = 0;
  // Copies the rows back to the store, if they are trained elsewhere.
  virtual void fetch() {}
  virtual double seconds_waiting() const { return 0; }  // For other ranks, outside the store.
};

// Each is described in the file of its name.
std::unique_ptr<Executor> make_hogwild_executor(const TrainingContext& context,
                                                const Resources& resources);
std::unique_ptr<Executor> make_deterministic_executor(const TrainingContext& context,
                                                      const Resources& resources);
std::unique_ptr<Executor> make_column_executor(const TrainingContext& context,
                                               const Resources& resources);
// Null if the examples or the objective have no GPU support.
std::unique_ptr<Executor> make_gpu_executor(const TrainingContext& context,
                                            std::span<const std::uint64_t> frequencies,
                                            const Resources& resources);

// How many blocks --deterministic trains at once, and so how many threads it can use.
std::size_t blocks_in_superstep(std::size_t blocks_in_run);

// Leases a batch's rows from each table. It must not outlive the batch or the worker.
class BatchLease {
 public:
  BatchLease(Worker& worker, const ExampleBatch& batch, std::size_t tables) {
    leases_.reserve(tables);
    for (std::size_t table = 0; table < tables; ++table) {
      const Lease& lease = leases_.emplace_back(worker.lease(table, batch.rows(table)));
      tables_.push_back({{lease.base(), lease.stride()}, lease.slots()});
    }
  }

  std::span<const LeasedRows> tables() const { return tables_; }

 private:
  std::vector<Lease> leases_;
  std::vector<LeasedRows> tables_;
};

}  // namespace firth
