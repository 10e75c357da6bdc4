// Column placement (Ordentlich et al., 2016): each rank has some columns of every row. The rank
// that has a block's text broadcasts it, all make the same examples of it from the same seed, and
// they all-reduce their partial dot products. Thread t of every rank works on the same blocks, and
// has a communicator of its own.

#include <atomic>

#include "base/stopwatch.h"
#include "base/workers.h"
#include "embed/column_minibatches.h"
#include "embed/executors/executor.h"

namespace firth {
namespace {

class ColumnExecutor final : public Executor {
 public:
  ColumnExecutor(const TrainingContext& context, const Resources& resources)
      : context_(context), group_(resources.group) {
    const Communicator comm(resources.group);
    owned_ = comm.all_gather(context.examples.own_blocks());
    const std::size_t threads = std::ranges::min(comm.all_gather(resources.threads));
    for (std::size_t thread = 0; thread < std::min(threads, context.examples.blocks()); ++thread)
      comms_.emplace_back(resources.group);
  }

  void run(const std::function<bool()>& keep_going) override {
    run_workers(
        comms_.size(),
        [this](std::size_t thread, const auto& stop) {
          // The other threads here may be waiting for a rank that waits for this one.
          group_.together([&] { work(thread, stop); });
        },
        keep_going);
  }

  double seconds_waiting() const override { return waited_ / static_cast<double>(comms_.size()); }

 private:
  void work(std::size_t thread, const std::stop_token& stop) {
    const Communicator& comm = comms_[thread];
    Worker worker = context_.parameters.store().worker();
    double waited = 0;
    const auto all_reduce = [&](std::span<float> scores) {
      const Stopwatch stopwatch;
      comm.all_reduce(scores);
      waited += stopwatch.seconds();
    };
    ColumnMinibatches minibatches(
        std::ranges::max(context_.parameters.tables(), {}, &TableOptions::rows).rows, all_reduce);
    Workspace workspace{.dim = context_.parameters.own_dim(), .columns = &minibatches};
    ExampleBatch batch;
    for (std::size_t turn = thread; const auto task = context_.schedule.task(turn);
         turn += comms_.size()) {
      batch.task = *task;
      if (!broadcast_text(batch, stop.stop_requested(), comm)) break;
      context_.make_batch(batch);
      const BatchLease lease(worker, batch, context_.parameters.tables().size());
      context_.finish(batch, context_.objective.train(batch, lease.tables(), workspace));
    }
    waited_ += waited;
  }

  // The rank that has the text also decides for all whether to pause, and this then returns false.
  bool broadcast_text(ExampleBatch& batch, bool pause, const Communicator& comm) const {
    const auto owner = std::ranges::upper_bound(owned_, batch.task.block, {}, &Range::last);
    const std::size_t from = owner - owned_.begin();
    if (from == comm.rank()) context_.examples.load(batch);
    const std::string message = comm.broadcast(
        from == comm.rank() ? Writer().value(pause).list(batch.text).take() : "", from);
    Reader reader(message);
    if (reader.value<bool>()) return false;
    batch.text = reader.vector<Id>();
    return true;
  }

  TrainingContext context_;
  Group group_;
  std::vector<Range> owned_;  // The blocks of each rank.
  std::vector<Communicator> comms_;
  std::atomic<double> waited_ = 0;
};

}  // namespace

std::unique_ptr<Executor> make_column_executor(const TrainingContext& context,
                                               const Resources& resources) {
  return std::make_unique<ColumnExecutor>(context, resources);
}

}  // namespace firth
