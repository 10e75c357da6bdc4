#include "embed/vector_trainer.h"

#include <utility>

#include "base/fail.h"
#include "base/stopwatch.h"
#include "cluster/waiting.h"
#include "store/traffic_model.h"

namespace firth {

// Ranks merge between blocks. With fewer than this each, they work too long on stale rows.
constexpr std::size_t kFewestBlocksPerRank = 8;
constexpr std::size_t kSampledBlocks = 1024;  // To learn how often each row is used.

std::uint64_t table_bytes(const ModelSpec& spec) {
  std::uint64_t rows = 0;
  for (const TableSpec& table : spec.tables) {
    for (const TensorSpec& tensor : table.tensors) rows += tensor.rows;
  }
  return rows * padded<float>(spec.hyper.dim) * sizeof(float) * (spec.hyper.adagrad ? 2 : 1);
}

VectorTrainer::VectorTrainer(const Corpus& corpus, ModelSpec spec, const Resources& resources)
    : corpus_(corpus),
      spec_(std::move(spec)),
      by_columns_(resources.placement == Placement::kColumns),
      comm_(resources.group),
      parameters_(spec_, resources),
      schedule_(spec_.examples->blocks(),
                by_columns_ ? Range{0, spec_.examples->blocks()} : spec_.examples->own_blocks(),
                spec_.hyper.epochs, spec_.hyper.seed, by_columns_ ? Group() : resources.group),
      context_{spec_.hyper, *spec_.examples, *spec_.objective, parameters_, schedule_},
      threads_(resources.threads) {
  executor_ = resources.device ? make_gpu_executor(context_, corpus.frequencies, resources)
              : by_columns_    ? make_column_executor(context_, resources)
              : spec_.hyper.deterministic ? make_deterministic_executor(context_, resources)
                                          : make_hogwild_executor(context_, resources);
  if (!executor_) fail<OptionError>("--device cuda cannot train {}; use --device cpu", spec_.name);
}

void VectorTrainer::restore(const ModelFile& checkpoint) {
  parameters_.restore(checkpoint);
  schedule_.restore(checkpoint);
}

void VectorTrainer::train(const std::function<bool()>& keep_going) {
  const Stopwatch training;
  executor_->run(keep_going);
  const Stopwatch syncing;
  parameters_.sync();
  schedule_.sync();
  seconds_syncing_ += syncing.seconds();
  seconds_training_ += training.seconds();
}

Traffic VectorTrainer::traffic() const {
  Traffic traffic = parameters_.store().traffic();
  traffic.seconds_waiting += executor_->seconds_waiting() + seconds_syncing_;
  return traffic;
}

std::optional<double> VectorTrainer::expected_bytes() const {
  if (comm_.size() == 1 || placement() != Placement::kReplicate) return std::nullopt;
  const std::vector<TableOptions>& tables = parameters_.tables();
  RunSample run{.ticks = spec_.examples->blocks() * spec_.hyper.epochs,
                .workers = threads_,
                .flushes = parameters_.flushes_each_epoch() ? spec_.hyper.epochs : 1};
  for (const TableOptions& table : tables) run.uses.emplace_back(table.rows);
  const Range own = spec_.examples->own_blocks();
  const std::size_t count = std::min(own.size(), divide_up(kSampledBlocks, comm_.size()));
  ExampleBatch batch;
  for (std::size_t i = 0; i < count; ++i) {
    batch.task = {.block = own.first + even_part(own.size(), i, count).first};
    spec_.examples->load(batch);
    context_.make_batch(batch);
    for (std::size_t table = 0; table < tables.size(); ++table) {
      for (const Key key : batch.rows(table)) ++run.uses[table][key];
    }
  }
  for (std::vector<std::uint64_t>& uses : run.uses) comm_.all_reduce(uses);
  run.sampled_ticks = comm_.all_reduce_sum(count);
  return firth::expected_bytes(
      tables, choose_policy(tables, parameters_.store_options(), comm_.size()), run);
}

std::optional<Placement> VectorTrainer::placement() const {
  return by_columns_ ? Placement::kColumns : parameters_.store().placement();
}

ModelDraft VectorTrainer::draft(bool state, StreamingGather& gather) const {
  executor_->fetch();
  ModelDraft draft(*spec_.keys);
  draft.account = corpus_.account;
  schedule_.save(draft, state);
  parameters_.save(draft, state, gather);
  return draft;
}

void VectorTrainer::review(const Monitor& monitor) const {
  executor_->fetch();
  if (schedule_.predictions() == 0) {
    if (!spec_.examples->has_examples(comm_))
      fail<DataError>("nothing was trained: {}", spec_.why_nothing);
    warn(monitor, "nothing was trained: --subsample {} removed too much of so small an input",
         spec_.hyper.subsample);
  }
  if (const std::size_t untrained = parameters_.untrained(); untrained > 0) {
    warn(monitor, "{} of {} {}; their vectors mean nothing, and are flagged as untrained",
         untrained, spec_.keys->size(), spec_.why_untrained);
  }
  const std::size_t ranks = by_columns_ ? 1 : comm_.size();
  if (ranks > 1 && spec_.examples->blocks() < kFewestBlocksPerRank * ranks)
    warn(monitor, "the input is small for {} ranks, and fewer would train it better", ranks);
  std::string remedy = by_columns_ ? advice("try --placement auto; or ") : "";
  if (!by_columns_ && placement() != Placement::kReplicate) {
    remedy = advice(
        "try --placement replicate if the model fits on a rank, or adaptive with a higher "
        "--look-ahead; or ");
  }
  warn_of_waiting(comm_, traffic().seconds_waiting, seconds_training_, remedy, monitor);
  if (const double loss = progress().loss.value_or(0);
      loss > 1.1 * spec_.objective->guessing_loss()) {
    warn(monitor, "the last loss, {:.3g}, is worse than guessing; --rate {} is too high", loss,
         spec_.hyper.rate);
  }
}

}  // namespace firth
