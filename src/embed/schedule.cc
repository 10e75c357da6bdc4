#include "embed/schedule.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/random.h"
#include "json/json.h"

namespace firth {

Tally& Tally::operator+=(const Tally& other) {
  loss += other.loss;
  examples += other.examples;
  predictions += other.predictions;
  return *this;
}

Schedule::Schedule(std::size_t blocks, Range own, std::size_t epochs, std::uint64_t seed,
                   const Group& group)
    : own_(own), epochs_(epochs), seed_(seed), comm_(group), finished_(blocks) {
  shuffle_remaining();
}

void Schedule::shuffle_remaining() {
  waiting_.resize(own_.size());
  std::iota(waiting_.begin(), waiting_.end(), own_.first);
  Random(seed_, Stream::kBlockOrder, losses_.size(), own_.first).shuffle(std::span(waiting_));
  own_finished_ =
      std::erase_if(waiting_, [this](std::size_t block) { return finished_[block] != 0; });
  next_ = 0;
}

std::optional<Task> Schedule::task(std::size_t turn) const {
  if (turn >= waiting_.size()) return std::nullopt;
  const auto before =
      static_cast<double>((losses_.size() + 1) * own_.size() - waiting_.size() + turn);
  const auto all = static_cast<double>(epochs_ * own_.size());
  return Task{losses_.size(), waiting_[turn], before / all, (before + 1) / all};
}

std::optional<Task> Schedule::take() {
  const std::scoped_lock lock(mutex_);
  return task(next_++);
}

void Schedule::finish(const Task& task, const Tally& tally) {
  const std::scoped_lock lock(mutex_);
  finished_[task.block] = 1;
  ++own_finished_;
  tally_ += tally;
  unsynced_ += tally;
}

void Schedule::sync() {
  Writer own;
  own.value(std::exchange(unsynced_, {})).value(own_.first);
  own.list(std::span(finished_).subspan(own_.first, own_.size()));
  const auto messages = comm_.all_to_all(std::vector(comm_.size(), own.take()));
  for (std::size_t rank = 0; rank < messages.size(); ++rank) {
    if (rank == comm_.rank()) continue;
    Reader message(messages[rank]);
    tally_ += message.value<Tally>();
    const auto first = message.value<std::uint64_t>();
    std::ranges::copy(message.list<std::uint8_t>(), finished_.begin() + first);
  }
  if (std::ranges::count(finished_, 0) == 0) {
    losses_.push_back(tally_.examples > 0 ? tally_.loss / static_cast<double>(tally_.examples) : 0);
    tally_ = {.predictions = tally_.predictions};
    std::ranges::fill(finished_, 0);
  }
  shuffle_remaining();
}

Progress Schedule::progress() const {
  const std::scoped_lock lock(mutex_);
  const std::size_t blocks = std::max<std::size_t>(own_.size(), 1);
  Progress progress;
  progress.stage = Progress::Stage::kTraining;
  progress.epochs_done = static_cast<std::int64_t>(losses_.size());
  progress.epochs = static_cast<std::int64_t>(epochs_);
  progress.fraction = static_cast<double>(losses_.size() * blocks + own_finished_) /
                      static_cast<double>(epochs_ * blocks);
  if (tally_.examples > 0) {
    progress.loss = tally_.loss / static_cast<double>(tally_.examples);
  } else if (!losses_.empty()) {
    progress.loss = losses_.back();
  }
  return progress;
}

void Schedule::save(ModelDraft& draft, bool state) const {
  draft.account.epochs = epochs_;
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
  const auto flags =
      checkpoint.table<std::uint8_t>("state.finished_blocks", finished_.size()).all();
  finished_.assign(flags.begin(), flags.end());
  shuffle_remaining();
}

}  // namespace firth
