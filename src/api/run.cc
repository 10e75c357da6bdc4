#include "api/run.h"

#include "api/settings.h"
#include "base/fail.h"
#include "base/option_lists.h"
#include "base/parse.h"
#include "model/checkpoint.h"

namespace firth {

Run::Run(RunOptions options, Monitor monitor, std::span<const Path> inputs, const Path& init,
         const Path& resumed)
    : options_(std::move(options)),
      monitor_(std::move(monitor)),
      checkpoint_(options_.checkpoint),
      resumed_(!resumed.empty()) {
  check(options_of(options_));
  threads_ = checked_threads(options_.threads);
  scratch_ = options_.scratch.empty() ? default_scratch(options_.output) : options_.scratch;
  max_seconds_ = parse_interval("max-time", options_.max_time, false).seconds;
  if (!checkpoint_.empty() && options_.checkpoint_every.empty()) options_.checkpoint_every = "10m";
  checkpoint_every_ = parse_interval("checkpoint-every", options_.checkpoint_every, true);

  const bool to_file = !options_.output.empty() && is_replaceable(options_.output);
  if (checkpoint_.empty()) checkpoint_ = resumed;
  if (checkpoint_.empty() && to_file) checkpoint_ = options_.output.string() + ".checkpoint";
  if (options_.keep_epochs && !to_file) fail<OptionError>("--keep-epochs needs -o to name a file");
  if (!options_.checkpoint_every.empty() && (checkpoint_.empty() || !is_replaceable(checkpoint_))) {
    fail<OptionError>("checkpoints need --checkpoint to name a file");
  }
  check_paths(inputs, init);
  if (!resumed_) warn_of_earlier_checkpoint();
}

void Run::check_paths(std::span<const Path> inputs, const Path& init) const {
  check_distinct(checkpoint_, options_.output);
  for (const Path& path : {options_.output, checkpoint_}) {
    if (path.empty()) continue;
    for (const Path& input : inputs) check_distinct(path, input);
    check_writable(path);
  }
  if (!options_.keep_epochs) return;
  const std::string name = init.filename();
  if (const std::size_t at = name.rfind(".epoch"); at != std::string::npos) {
    const std::string_view rest = std::string_view(name).substr(at + 6);
    check_distinct(epoch_path(parse_integer(rest.substr(0, rest.find('.'))).value_or(0)), init);
  }
}

void Run::warn_of_earlier_checkpoint() const try {
  if (is_replaceable(checkpoint_) && !open_model(checkpoint_)->account().finished) {
    warn(monitor_,
         "this run will replace the unfinished one in {} when it saves a checkpoint; `firth "
         "resume` would go on with that one",
         checkpoint_.string());
  }
} catch (const Error&) {
  return;  // There is none.
}

// Counts a checkpoint and the model together, since they mostly share a disk.
void Run::check_space(const Trainer& trainer, const Corpus& corpus) const {
  const Progress progress = trainer.progress();
  const std::int64_t models =
      1 + (options_.keep_epochs ? progress.epochs - progress.epochs_done : 0);
  const std::uint64_t model_bytes = models * trainer.draft(false).bytes();
  if (!options_.output.empty())
    check_writable(options_.output, model_bytes, options_.keep_epochs ? " with --keep-epochs" : "");
  if (checkpoint_.empty() || (options_.checkpoint_every.empty() && options_.max_time.empty()))
    return;
  check_writable(
      checkpoint_,
      trainer.draft(true).bytes() + (resumed_ ? 0 : corpus.text.size() * sizeof(Id)) +
          (same_file(folder_of(checkpoint_), folder_of(options_.output)) ? model_bytes : 0));
}

std::shared_ptr<const ModelFile> Run::drive(Trainer& trainer, const Corpus& corpus) {
  check_space(trainer, corpus);
  CheckpointWriter checkpoints(corpus, options_);
  const auto save_checkpoint = [&] { checkpoints.write(timed_draft(trainer, true), checkpoint_); };
  // A long run is worth more than one of its by-products.
  const auto try_to = [&](const auto& save) {
    try {
      save();
      return true;
    } catch (const FileError& error) {
      warn(monitor_, "{}; going on without it", error.what());
      return false;
    }
  };

  seconds_ = corpus.account.seconds;
  since_training_ = {};
  Stopwatch since_checkpoint;
  Progress progress = trainer.progress();
  first_fraction_ = progress.fraction.value_or(0);
  const auto finished = [&] { return progress.epochs_done == progress.epochs; };
  const auto time_is_up = [&] { return since_start_.seconds() >= max_seconds_; };
  const auto checkpoint_is_due = [&] {
    return since_checkpoint.seconds() >= checkpoint_every_.seconds;
  };

  bool go_on = report(progress, corpus);
  while (go_on && !finished()) {
    const std::int64_t epochs_before = progress.epochs_done;
    const Stopwatch stretch;
    trainer.train([&] {
      return report(trainer.progress(), corpus) && !time_is_up() && !checkpoint_is_due();
    });
    seconds_.train += stretch.seconds();

    progress = trainer.progress();
    const bool epoch_ended = progress.epochs_done > epochs_before;
    if (epoch_ended && options_.keep_epochs) {
      try_to([&] {
        save_model(timed_draft(trainer, false), epoch_path(progress.epochs_done), scratch_);
      });
    }
    go_on = report(progress, corpus) && !time_is_up();
    const bool due = checkpoint_is_due() || (epoch_ended && checkpoint_every_.epochs > 0 &&
                                             progress.epochs_done % checkpoint_every_.epochs == 0);
    if (finished() ? resumed_ || !options_.checkpoint_every.empty() : go_on && due) {
      try_to(save_checkpoint);
      since_checkpoint = {};
    }
  }

  if (finished()) {
    trainer.review(monitor_);
  } else {
    std::string sequel = "no checkpoint was kept";
    if (!checkpoint_.empty() && try_to(save_checkpoint)) {
      sequel = "to go on, run: firth resume " + shell_word(checkpoint_.string());
    } else if (const Path spare = options_.output.string() + ".unfinished";
               cancelled_ && !options_.output.empty() && is_replaceable(options_.output)) {
      save_model(timed_draft(trainer, false), spare, scratch_);
      sequel = "the model so far is in " + spare.string();
    }
    const std::string stopped =
        fmt::format("stopped {:.1f}% through training", 100 * progress.fraction.value_or(0));
    // An interrupted run must not put half a model in place of a whole one.
    if (cancelled_) fail<Interrupted>("{}; {}", stopped, sequel);
    warn(monitor_, "--max-time {} {}; {}", options_.max_time, stopped, sequel);
  }
  return save_model(timed_draft(trainer, false), options_.output, scratch_);
}

bool Run::report(Progress progress, const Corpus& corpus) {
  if (const double done = progress.fraction.value_or(0) - first_fraction_; done > 0) {
    const double per_second = done / since_training_.seconds();
    progress.seconds_left = (1 - progress.fraction.value_or(0)) / per_second;
    const std::uint64_t tokens = corpus.text.size() - corpus.account.records;
    progress.tokens_per_second =
        per_second * static_cast<double>(tokens) * static_cast<double>(progress.epochs);
  }
  cancelled_ = cancelled_ || (monitor_.on_progress && !monitor_.on_progress(progress));
  return !cancelled_;
}

ModelDraft Run::timed_draft(const Trainer& trainer, bool state) const {
  ModelDraft draft = trainer.draft(state);
  draft.account.seconds = seconds_;
  draft.account.seconds.total += since_start_.seconds();
  return draft;
}

Path Run::epoch_path(std::int64_t epoch) const {
  return Path(options_.output)
      .replace_extension(fmt::format(".epoch{}{}", epoch, options_.output.extension().string()));
}

}  // namespace firth
