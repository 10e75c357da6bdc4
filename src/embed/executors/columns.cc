// Column placement (Ordentlich et al., 2016). The rank that has a block's text sends it to all,
// each batches it from the same seed, and only sums of partial dot products cross the network after
// that. Thread t of every rank works on the same blocks, and talks on a communicator of its own.
#include <atomic>

#include "base/stopwatch.h"
#include "base/workers.h"
#include "embed/training_context.h"

namespace firth {
namespace {

// The scores of a minibatch all precede its updates, so a row that recurs in it takes all its steps
// blind. A minibatch is as long as lets the most frequent output, and a typical one, recur so
// often.
constexpr double kMostRecurrences = 16;
constexpr double kTypicalRecurrences = 1.5;
constexpr double kLongestMinibatch = 2048;
// It ends sooner in a burst of one word, once that has been an input of so many steps.
constexpr std::uint32_t kMostInputUses = 12;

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
    std::vector<std::uint32_t> uses(
        std::ranges::max(context_.parameters.tables(), {}, &TableOptions::rows).rows);
    double waited = 0;
    const auto all_reduce = [&](std::span<float> scores) {
      const Stopwatch stopwatch;
      comm.all_reduce(scores);
      waited += stopwatch.seconds();
    };
    ExampleBatch batch;
    for (std::size_t turn = thread; const auto task = context_.schedule.task(turn);
         turn += comms_.size()) {
      batch.task = *task;
      if (!share_text(batch, stop.stop_requested(), comm)) break;
      context_.complete(batch);
      const Lease inputs = worker.lease(kInputTable, batch.inputs);
      const Lease outputs = worker.lease(kOutputTable, batch.outputs);
      const WindowBatch windows =
          context_.batch(batch, rows_of(inputs), inputs.slots(), rows_of(outputs), outputs.slots());
      context_.finish(batch,
                      train_windows_by_columns(windows, minibatch_ends(windows, uses), all_reduce));
    }
    waited_ += waited;
  }

  // False if the block's rank says to pause, which decides for all.
  bool share_text(ExampleBatch& batch, bool pause, const Communicator& comm) const {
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

  // Here and below, `uses` is zeros before and after.
  static std::vector<std::size_t> minibatch_ends(const WindowBatch& batch,
                                                 std::vector<std::uint32_t>& uses) {
    const std::size_t length = minibatch_length(batch, uses);
    std::vector<std::size_t> ends;
    std::vector<Slot> used;
    for (std::size_t end = 0; end < batch.steps.size(); ends.push_back(end)) {
      const std::size_t limit = std::min(end + length, batch.steps.size());
      for (std::uint32_t most = 0; end < limit && most < kMostInputUses; ++end) {
        const Step& step = batch.steps[end];
        for (std::uint32_t at = step.first; at < step.last; ++at) {
          if (at != step.centre) most = std::max(most, ++uses[used.emplace_back(batch.inputs[at])]);
        }
      }
      for (const Slot key : used) uses[key] = 0;
      used.clear();
    }
    return ends;
  }

  static std::size_t minibatch_length(const WindowBatch& batch, std::vector<std::uint32_t>& uses) {
    std::uint32_t most = 1;
    std::uint64_t pairs = 1;
    for (const Slot key : batch.outputs) {
      pairs += 2 * uses[key];
      most = std::max(most, ++uses[key]);
    }
    for (const Slot key : batch.outputs) uses[key] = 0;
    const double typical =
        static_cast<double>(pairs) / static_cast<double>(batch.outputs.size() + 1);
    const double share = std::min(kMostRecurrences / most, kTypicalRecurrences / typical);
    return static_cast<std::size_t>(
        std::clamp(share * static_cast<double>(batch.steps.size()), 1.0, kLongestMinibatch));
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
