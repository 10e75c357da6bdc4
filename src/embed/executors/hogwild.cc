#include "base/workers.h"
#include "embed/training_context.h"

namespace firth {
namespace {

// With fewer, finding the hot rows costs more than waiting for them, unless one is a tree's root.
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
  // The worker's clock counts its blocks. Those that are planned but not run stay unfinished.
  // It runs one even if it starts after the call to stop, so that every stretch gains ground.
  void work(const std::stop_token& stop) const {
    Worker worker = context_.parameters.store().worker();
    std::vector<ExampleBatch> batches(look_ahead_ + 1);
    for (std::uint64_t planned = 0; planned == 0 || !stop.stop_requested(); worker.advance()) {
      for (; planned <= worker.clock() + look_ahead_; ++planned) {
        const auto task = context_.schedule.take();
        if (!task) break;
        ExampleBatch& batch = batches[planned % batches.size()];
        batch.task = *task;
        context_.examples.load(batch);
        context_.complete(batch);
        if (look_ahead_ == 0) continue;
        worker.intent(kInputTable, batch.inputs, planned, planned + 1);
        worker.intent(kOutputTable, batch.outputs, planned, planned + 1);
      }
      if (planned == worker.clock()) break;

      const ExampleBatch& batch = batches[worker.clock() % batches.size()];
      const Lease inputs = worker.lease(kInputTable, batch.inputs);
      const Lease outputs = worker.lease(kOutputTable, batch.outputs);
      WindowBatch windows =
          context_.batch(batch, rows_of(inputs), inputs.slots(), rows_of(outputs), outputs.slots());
      windows.copy_hot_rows = copy_hot_rows_;
      context_.finish(batch, train_windows(windows));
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
