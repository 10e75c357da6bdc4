#include <array>
#include <cmath>
#include <utility>

#include "base/stopwatch.h"
#include "embed/examples/windows.h"
#include "embed/gpu_job.h"
#include "embed/training_context.h"

namespace firth {
namespace {

// Warps that meet on a row work from stale values, so a small vocabulary gets few of them.
constexpr std::size_t kKeysPerWarp = 32;
// In a launch. Its last pieces leave warps idle, and more would delay a pause.
constexpr std::size_t kPiecesPerWarp = 16;
constexpr double kSecondsPerReport = 0.1;

class GpuExecutor final : public Executor {
 public:
  GpuExecutor(const TrainingContext& context, std::span<const std::uint64_t> frequencies,
              const Resources& resources)
      : context_(context),
        memory_(resources.device),
        warps_(std::clamp<std::size_t>(
            frequencies.size() / kKeysPerWarp, 1,
            resources.device->multiprocessors() * kVectorWarpsPerMultiprocessor)),
        blocks_at_once_(std::min(
            context.examples.blocks(),
            divide_up(warps_ * kPiecesPerWarp * gpu::kPiece, block_length(context.hyper)))),
        job_(make_gpu_job(context.hyper, frequencies, context.objective, memory_)) {
    job_.input_rows = memory_.allocate<float>(context.parameters.whole(kInputTable).size());
    job_.output_rows = memory_.allocate<float>(context.parameters.whole(kOutputTable).size());
    job_.trained = memory_.allocate<std::uint8_t>(context.parameters.trained().size());
    loader_ = context.examples.feed(job_, memory_);
    add_scratch(job_, warps_, memory_);
    for (Launch& launch : launches_) {
      launch.blocks = memory_.allocate<gpu::Block>(blocks_at_once_);
      launch.staged = memory_.allocate<Id>(blocks_at_once_ * loader_.most_staged);
      launch.report = memory_.allocate<gpu::Report>(1);
    }
    memory_.check("use a smaller --dim or fewer keys");
  }

  // Each launch is made ready while the one before it runs.
  void run(const std::function<bool()>& keep_going) override {
    if (!std::exchange(uploaded_, true)) {
      memory_.upload(job_.input_rows, context_.parameters.whole(kInputTable));
      memory_.upload(job_.output_rows, context_.parameters.whole(kOutputTable));
      memory_.upload(job_.trained, context_.parameters.trained());
    }
    fetched_ = false;
    auto& [running, next] = launches_;
    Stopwatch since_report;
    for (prepare(running); !running.tasks.empty(); std::swap(running, next)) {
      memory_.device().launch(running.job, warps_);
      prepare(next);
      finish(running);
      if (since_report.seconds() < kSecondsPerReport) continue;
      if (!keep_going()) return;
      since_report = {};
    }
  }

  void fetch() override {
    if (fetched_) return;
    memory_.download(context_.parameters.whole(kInputTable), job_.input_rows);
    memory_.download(context_.parameters.whole(kOutputTable), job_.output_rows);
    memory_.download(context_.parameters.trained(), job_.trained);
    fetched_ = true;
  }

 private:
  struct Launch {
    gpu::Block* blocks = nullptr;
    Id* staged = nullptr;
    gpu::Report* report = nullptr;
    std::vector<Task> tasks;
    gpu::VectorJob job;
  };

  void prepare(Launch& launch) const {
    launch.tasks.clear();
    std::vector<gpu::Block> blocks;
    std::vector<Id> staged;
    const GpuLoader::Stage stage = [&](std::span<const Id> keys) {
      staged.insert(staged.end(), keys.begin(), keys.end());
      return launch.staged + staged.size() - keys.size();
    };
    std::uint64_t longest = 0;
    while (blocks.size() < blocks_at_once_) {
      const std::optional<Task> task = context_.schedule.take();
      if (!task) break;
      launch.tasks.push_back(*task);
      blocks.push_back(loader_.describe(task->block, stage));
      longest = std::max(longest, blocks.back().last - blocks.back().first);
    }
    if (blocks.empty()) return;
    memory_.upload(launch.blocks, blocks);
    memory_.upload(launch.staged, staged);
    memory_.upload(launch.report, std::array<gpu::Report, 1>{});
    launch.job = job_;
    launch.job.blocks = launch.blocks;
    launch.job.block_count = blocks.size();
    launch.job.pieces = divide_up(longest, job_.per_piece);
    launch.job.epoch = launch.tasks.front().epoch;
    launch.job.first_rate = context_.hyper.rate_at(launch.tasks.front().start);
    launch.job.last_rate = context_.hyper.rate_at(launch.tasks.back().end);
    launch.job.report = launch.report;
  }

  void finish(const Launch& launch) const {
    memory_.device().wait();
    gpu::Report report;
    memory_.download(std::span(&report, 1), launch.report);
    if (std::isnan(report.loss)) fail_diverged(context_.hyper.rate.value());
    Tally tally = {report.loss, report.examples, report.predictions};
    for (const Task& task : launch.tasks) context_.schedule.finish(task, std::exchange(tally, {}));
  }

  TrainingContext context_;
  gpu::Memory memory_;
  std::size_t warps_;
  std::size_t blocks_at_once_;
  gpu::VectorJob job_;
  GpuLoader loader_;
  std::array<Launch, 2> launches_;
  bool uploaded_ = false;
  bool fetched_ = true;
};

}  // namespace

std::unique_ptr<Executor> make_gpu_executor(const TrainingContext& context,
                                            std::span<const std::uint64_t> frequencies,
                                            const Resources& resources) {
  return std::make_unique<GpuExecutor>(context, frequencies, resources);
}

}  // namespace firth
