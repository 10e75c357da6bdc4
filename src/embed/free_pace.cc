#include "base/workers.h"
#include "embed/course.h"

namespace firth {
namespace {

// With fewer, finding the hot rows costs more than waiting for them, unless one is a tree's root.
constexpr std::size_t kManyThreads = 8;

class FreePace final : public Pace {
 public:
  FreePace(const Course& course, const Resources& resources)
      : course_(course),
        threads_(
            std::clamp<std::size_t>(course.examples.own_blocks().size(), 1, resources.threads)),
        copy_hot_rows_(threads_ >= (course.recipe.hierarchical ? 2 : kManyThreads)) {
    const Placement placement = course.parameters.store().placement();
    if (resources.group.size() > 1 &&
        (placement == Placement::kAdaptive || placement == Placement::kRelocate)) {
      look_ahead_ = std::min(resources.look_ahead, course.examples.own_blocks().size() / threads_);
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
    Worker worker = course_.parameters.store().worker();
    std::vector<Plan> plans(look_ahead_ + 1);
    for (std::uint64_t planned = 0; planned == 0 || !stop.stop_requested(); worker.advance()) {
      for (; planned <= worker.clock() + look_ahead_; ++planned) {
        const auto task = course_.schedule.take();
        if (!task) break;
        Plan& plan = plans[planned % plans.size()];
        plan.task = *task;
        course_.examples.load(plan);
        course_.complete(plan);
        if (look_ahead_ == 0) continue;
        worker.intent(kInputTable, plan.inputs, planned, planned + 1);
        worker.intent(kOutputTable, plan.outputs, planned, planned + 1);
      }
      if (planned == worker.clock()) break;

      const Plan& plan = plans[worker.clock() % plans.size()];
      const Lease inputs = worker.lease(kInputTable, plan.inputs);
      const Lease outputs = worker.lease(kOutputTable, plan.outputs);
      Batch batch =
          course_.batch(plan, rows_of(inputs), inputs.slots(), rows_of(outputs), outputs.slots());
      batch.copy_hot_rows = copy_hot_rows_;
      course_.finish(plan, train_rounds(batch));
    }
  }

  Course course_;
  std::size_t threads_;
  bool copy_hot_rows_;
  std::size_t look_ahead_ = 0;
};

}  // namespace

std::unique_ptr<Pace> free_pace(const Course& course, const Resources& resources) {
  return std::make_unique<FreePace>(course, resources);
}

}  // namespace firth
