// The usual executor, alone or on a cluster. Each thread takes a block whenever it is free, leases
// its rows from the store, and updates them without locks (Hogwild: Niu et al., 2011).

#include "base/workers.h"
#include "embed/executors/executor.h"

namespace firth {
namespace {

// With fewer threads, copying the hot rows costs more than contending for them. The root of a
// Huffman tree is the exception, since every step writes it.
constexpr std::size_t kManyThreads = 8;

class HogwildExecutor final : public Executor {
 public:
  HogwildExecutor(const TrainingContext& context, const Resources& resources)
      : context_(context),
        threads_(
            std::clamp<std::size_t>(context.examples.own_blocks().size(), 1, resources.threads)),
        copy_hot_rows_(threads_ >= (context.hyper.hierarchical ? 2 : kManyThreads)) {
    const Placement placement = context.parameters.store().placement();
    if (resources.group.size() > 1 &&
        (placement == Placement::kAdaptive || placement == Placement::kRelocate)) {
      look_ahead_ = std::min(resources.look_ahead, context.examples.own_blocks().size() / threads_);
    }
  }

  void run(const std::function<bool()>& keep_going) override {
    run_workers(
        threads_, [this](std::size_t, const std::stop_token& stop) { work(stop); }, keep_going);
  }

 private:
  // A thread makes its batches `look_ahead_` blocks early, and tells the store which rows they will
  // need. The worker's clock counts the blocks that it has trained; those that were only made stay
  // unfinished. It trains one even if it starts after the request to stop, so a run always
  // advances.
  void work(const std::stop_token& stop) const {
    Worker worker = context_.parameters.store().worker();
    const std::size_t tables = context_.parameters.tables().size();
    Workspace workspace{.dim = context_.parameters.own_dim(), .copy_hot_rows = copy_hot_rows_};
    std::vector<ExampleBatch> batches(look_ahead_ + 1);
    for (std::uint64_t made = 0; made == 0 || !stop.stop_requested(); worker.advance()) {
      for (; made <= worker.clock() + look_ahead_; ++made) {
        const auto task = context_.schedule.take();
        if (!task) break;
        ExampleBatch& batch = batches[made % batches.size()];
        batch.task = *task;
        context_.examples.load(batch);
        context_.make_batch(batch);
        for (std::size_t table = 0; look_ahead_ > 0 && table < tables; ++table)
          worker.intent(table, batch.rows(table), made, made + 1);
      }
      if (made == worker.clock()) break;

      const ExampleBatch& batch = batches[worker.clock() % batches.size()];
      const BatchLease lease(worker, batch, tables);
      context_.finish(batch, context_.objective.train(batch, lease.tables(), workspace));
    }
  }

  TrainingContext context_;
  std::size_t threads_;
  bool copy_hot_rows_;
  std::size_t look_ahead_ = 0;
};

}  // namespace

std::unique_ptr<Executor> make_hogwild_executor(const TrainingContext& context,
                                                const Resources& resources) {
  return std::make_unique<HogwildExecutor>(context, resources);
}

}  // namespace firth
