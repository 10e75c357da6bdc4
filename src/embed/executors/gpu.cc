// The executor of --device cuda. The rows stay on the GPU, which makes its own examples for many
// blocks in each launch.

#include <array>
#include <cmath>
#include <utility>

#include "base/interruption.h"
#include "base/stopwatch.h"
#include "embed/examples/windows.h"
#include "embed/executors/executor.h"
#include "embed/gpu_job.h"
#include "gpu/width.h"
#include "store/whole_table.h"

namespace firth {
namespace {

// Warps that meet on a row work from stale values, so a small vocabulary gets few of them.
constexpr std::size_t kKeysPerWarp = 32;
// A row that all warps write keeps about one update for each round trip to memory, however many
// warps there are. So a run must last many round trips: each warp gets at least so many of its
// tokens.
constexpr std::size_t kRunTokensPerWarp = 1 << 16;
// The work of one launch. With less, warps idle at its end for too much of it; more delays a pause.
constexpr std::size_t kPiecesPerWarp = 16;
// Two warps in one document would overwrite each other's updates of its row, which has few. Warps
// take a piece of each block in turn, so with this many blocks for each they do not meet in one.
constexpr std::size_t kDocumentBlocksPerWarp = 2;
constexpr double kSecondsPerReport = 0.1;

class GpuExecutor final : public Executor {
 public:
  GpuExecutor(const TrainingContext& context, const LogisticObjective& objective,
              std::span<const std::uint64_t> frequencies, const Resources& resources)
      : context_(context),
        memory_(resources.device),
        warps_(gpu::choose_warps(
            *resources.device, kVectorWarpsPerMultiprocessor,
            std::min(frequencies.size() / kKeysPerWarp,
                     context.examples.tokens() * context.hyper.epochs / kRunTokensPerWarp))),
        job_(make_gpu_job(context.hyper, frequencies, objective, memory_)) {}

  // Allocates all that it needs on the device. False if the examples have no GPU support.
  bool allocate() {
    for_each_table([&](float*& on_device, std::span<float> rows) {
      on_device = memory_.allocate<float>(rows.size());
    });
    job_.trained = memory_.allocate<std::uint8_t>(context_.parameters.trained().size());
    const std::optional<GpuLoader> loader = context_.examples.gpu_loader(job_, memory_);
    if (!loader) return false;
    loader_ = *loader;
    const std::size_t wanted = has_documents() ? warps_ * kDocumentBlocksPerWarp
                                               : divide_up(warps_ * kPiecesPerWarp * gpu::kPiece,
                                                           block_length(context_.hyper));
    blocks_at_once_ = std::min(context_.examples.blocks(), wanted);
    add_scratch(job_, warps_, memory_);
    for (Launch& launch : launches_) {
      launch.blocks = memory_.allocate<gpu::Block>(blocks_at_once_);
      launch.staged = memory_.allocate<Id>(blocks_at_once_ * loader_.most_staged);
      launch.report = memory_.allocate<gpu::Report>(1);
    }
    memory_.check(advice("use a smaller --dim or fewer keys"));
    return true;
  }

  // Each launch is made ready while the one before it runs.
  void run(const std::function<bool()>& keep_going) override {
    if (!std::exchange(uploaded_, true)) {
      for_each_table(
          [&](float* on_device, std::span<float> rows) { memory_.upload(on_device, rows); });
      memory_.upload(job_.trained, context_.parameters.trained());
    }
    fetched_ = false;
    auto& [running, next] = launches_;
    Stopwatch since_report;
    for (prepare(running); !running.tasks.empty(); std::swap(running, next)) {
      memory_.device().launch(running.job, warps_for(running));
      prepare(next);
      finish(running);
      Interruption::point();
      if (since_report.seconds() < kSecondsPerReport) continue;
      if (!keep_going()) return;
      since_report = {};
    }
  }

  void fetch() override {
    if (fetched_) return;
    for_each_table(
        [&](float* on_device, std::span<float> rows) { memory_.download(rows, on_device); });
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

  bool has_documents() const { return job_.owned && job_.source == gpu::Source::kText; }

  std::size_t warps_for(const Launch& launch) const {
    if (!has_documents()) return warps_;
    return std::min(warps_, divide_up(launch.tasks.size(), kDocumentBlocksPerWarp));
  }

  // Calls `visit` with each table's address on the device and, under a lease, all its numbers here.
  void for_each_table(const std::function<void(float*&, std::span<float>)>& visit) {
    Worker worker = context_.parameters.store().worker();
    for (const std::size_t table : {kInputTable, kOutputTable}) {
      const Lease lease = lease_whole_table(worker, table);
      visit(table == kInputTable ? job_.input_rows : job_.output_rows,
            {lease.base(), context_.parameters.tables()[table].rows * lease.stride()});
    }
  }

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
    if (std::isnan(report.loss)) fail_diverged(context_.hyper.rate);
    Tally tally = {report.loss, report.examples, report.predictions};
    for (const Task& task : launch.tasks) context_.schedule.finish(task, std::exchange(tally, {}));
  }

  TrainingContext context_;
  gpu::Memory memory_;
  std::size_t warps_;
  std::size_t blocks_at_once_ = 0;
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
  const auto* const objective = dynamic_cast<const LogisticObjective*>(&context.objective);
  if (objective == nullptr) return nullptr;
  auto executor = std::make_unique<GpuExecutor>(context, *objective, frequencies, resources);
  return executor->allocate() ? std::move(executor) : nullptr;
}

}  // namespace firth
