#include "embed/schedule.h"

#include <algorithm>
#include <numeric>

#include "base/json.h"
#include "base/random.h"

namespace firth {

Schedule::Schedule(std::size_t blocks, std::size_t epochs, std::uint64_t seed)
    : epochs_(epochs), seed_(seed), order_(blocks), finished_(blocks) {
  shuffle();
}

void Schedule::shuffle() {
  std::iota(order_.begin(), order_.end(), 0);
  Random(seed_, Stream::kBlockOrder, losses_.size()).shuffle(std::span(order_));
  next_ = 0;
}

std::optional<Schedule::Task> Schedule::take() {
  const std::scoped_lock lock(mutex_);
  while (next_ < order_.size() && finished_[order_[next_]] != 0) ++next_;
  if (next_ == order_.size()) return std::nullopt;
  const auto before = static_cast<double>(losses_.size() * order_.size() + next_);
  const auto all = static_cast<double>(epochs_ * order_.size());
  return Task{losses_.size(), order_[next_++], before / all, (before + 1) / all};
}

void Schedule::finish(const Task& task, const Tally& tally) {
  const std::scoped_lock lock(mutex_);
  finished_[task.block] = 1;
  ++finished_count_;
  tally_.loss += tally.loss;
  tally_.examples += tally.examples;
  tally_.predictions += tally.predictions;
}

void Schedule::close_epoch() {
  if (finished_count_ < order_.size()) return;
  losses_.push_back(tally_.examples > 0 ? tally_.loss / static_cast<double>(tally_.examples) : 0);
  tally_ = {.predictions = tally_.predictions};
  std::ranges::fill(finished_, 0);
  finished_count_ = 0;
  shuffle();
}

Progress Schedule::progress() const {
  const std::scoped_lock lock(mutex_);
  Progress progress;
  progress.stage = Progress::Stage::kTraining;
  progress.epochs_done = static_cast<std::int64_t>(losses_.size());
  progress.epochs = static_cast<std::int64_t>(epochs_);
  progress.fraction = static_cast<double>(losses_.size() * order_.size() + finished_count_) /
                      static_cast<double>(epochs_ * order_.size());
  if (tally_.examples > 0) {
    progress.loss = tally_.loss / static_cast<double>(tally_.examples);
  } else if (!losses_.empty()) {
    progress.loss = losses_.back();
  }
  return progress;
}

void Schedule::save(ModelDraft& draft, bool state) const {
  draft.account.loss = losses_;
  draft.account.predictions = tally_.predictions;
  draft.account.finished = losses_.size() == epochs_;
  if (!state) return;
  draft.set("epoch", {{"loss", tally_.loss}, {"examples", tally_.examples}});
  draft.tensors.push_back(tensor_of("state.finished_blocks", std::span(finished_)));
}

void Schedule::restore(const ModelFile& checkpoint) {
  losses_ = checkpoint.account().loss;
  if (losses_.size() > epochs_) checkpoint.fail_damaged("it is past its last epoch");
  const Json epoch = checkpoint.section("epoch");
  tally_ = {epoch.at("loss"), epoch.at("examples"), checkpoint.account().predictions};
  const auto flags = checkpoint.table<std::uint8_t>("state.finished_blocks", order_.size()).all();
  finished_.assign(flags.begin(), flags.end());
  finished_count_ = finished_.size() - std::ranges::count(finished_, 0);
  shuffle();
}

}  // namespace firth
