// Column placement (Ordentlich et al., 2016). The rank that has a block's text sends it to all,
// each plans it from the same seed, and only sums of partial dot products cross the network after
// that. Thread t of every rank works on the same blocks, and talks on a channel of its own.
#include <atomic>

#include "base/stopwatch.h"
#include "base/workers.h"
#include "embed/course.h"

namespace firth {
namespace {

// The scores of a minibatch all precede its updates, so a row that recurs in it takes all its steps
// blind. A minibatch is as long as lets the most frequent output, and a typical one, recur so
// often.
constexpr double kMostRecurrences = 16;
constexpr double kTypicalRecurrences = 1.5;
constexpr double kLongestMinibatch = 2048;
// It ends sooner in a burst of one word, once that has been an input of so many rounds.
constexpr std::uint32_t kMostInputUses = 12;

class ColumnPace final : public Pace {
 public:
  ColumnPace(const Course& course, const Resources& resources)
      : course_(course), group_(resources.group) {
    const Channel channel(resources.group);
    owned_ = channel.gather(course.examples.own_blocks());
    const std::size_t threads = std::ranges::min(channel.gather(resources.threads));
    for (std::size_t thread = 0; thread < std::min(threads, course.examples.blocks()); ++thread)
      channels_.emplace_back(resources.group);
  }

  void run(const std::function<bool()>& keep_going) override {
    run_workers(
        channels_.size(),
        [this](std::size_t thread, const auto& stop) {
          // The other threads here may be waiting for a rank that waits for this one.
          group_.together([&] { work(thread, stop); });
        },
        keep_going);
  }

  double seconds_waiting() const override {
    return waited_ / static_cast<double>(channels_.size());
  }

 private:
  void work(std::size_t thread, const std::stop_token& stop) {
    const Channel& channel = channels_[thread];
    Worker worker = course_.parameters.store().worker();
    std::vector<std::uint32_t> uses(
        std::ranges::max(course_.parameters.tables(), {}, &TableOptions::rows).rows);
    double waited = 0;
    const auto add_up = [&](std::span<float> scores) {
      const Stopwatch stopwatch;
      channel.add_up(scores);
      waited += stopwatch.seconds();
    };
    Plan plan;
    for (std::size_t turn = thread; const auto task = course_.schedule.task(turn);
         turn += channels_.size()) {
      plan.task = *task;
      if (!share_text(plan, stop.stop_requested(), channel)) break;
      course_.complete(plan);
      const Lease inputs = worker.lease(kInputTable, plan.inputs);
      const Lease outputs = worker.lease(kOutputTable, plan.outputs);
      const Batch batch =
          course_.batch(plan, rows_of(inputs), inputs.slots(), rows_of(outputs), outputs.slots());
      course_.finish(plan, train_rounds_in_parts(batch, minibatch_ends(batch, uses), add_up));
    }
    waited_ += waited;
  }

  // False if the block's rank says to pause, which decides for all.
  bool share_text(Plan& plan, bool pause, const Channel& channel) const {
    const auto owner = std::ranges::upper_bound(owned_, plan.task.block, {}, &Share::last);
    const std::size_t from = owner - owned_.begin();
    if (from == channel.rank()) course_.examples.load(plan);
    const std::string message = channel.broadcast(
        from == channel.rank() ? Writer().value(pause).list(plan.text).take() : "", from);
    Reader reader(message);
    if (reader.value<bool>()) return false;
    plan.text = reader.vector<Id>();
    return true;
  }

  // Here and below, `uses` is zeros before and after.
  static std::vector<std::size_t> minibatch_ends(const Batch& batch,
                                                 std::vector<std::uint32_t>& uses) {
    const std::size_t length = minibatch_length(batch, uses);
    std::vector<std::size_t> ends;
    std::vector<Slot> used;
    for (std::size_t end = 0; end < batch.rounds.size(); ends.push_back(end)) {
      const std::size_t limit = std::min(end + length, batch.rounds.size());
      for (std::uint32_t most = 0; end < limit && most < kMostInputUses; ++end) {
        const Round& round = batch.rounds[end];
        for (std::uint32_t at = round.first; at < round.last; ++at) {
          if (at != round.centre)
            most = std::max(most, ++uses[used.emplace_back(batch.inputs[at])]);
        }
      }
      for (const Slot key : used) uses[key] = 0;
      used.clear();
    }
    return ends;
  }

  static std::size_t minibatch_length(const Batch& batch, std::vector<std::uint32_t>& uses) {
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
        std::clamp(share * static_cast<double>(batch.rounds.size()), 1.0, kLongestMinibatch));
  }

  Course course_;
  Group group_;
  std::vector<Share> owned_;  // The blocks of each rank.
  std::vector<Channel> channels_;
  std::atomic<double> waited_ = 0;
};

}  // namespace

std::unique_ptr<Pace> column_pace(const Course& course, const Resources& resources) {
  return std::make_unique<ColumnPace>(course, resources);
}

}  // namespace firth
