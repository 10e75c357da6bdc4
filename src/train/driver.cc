#include "train/driver.h"

#include <random>

#include "base/fail.h"
#include "base/parse.h"
#include "base/progress.h"
#include "firth/model.h"
#include "model/internals.h"
#include "options/option_lists.h"
#include "platform/machine.h"
#include "train/checkpoint.h"
#include "train/forecast.h"

namespace firth {

Driver::Driver(const Group& group, RunOptions options, Monitor monitor,
               std::span<const Path> inputs, const Path& init, const Path& resumed)
    : comm_(group),
      stop_signal_(group),
      options_(std::move(options)),
      monitor_(std::move(monitor)),
      checkpoint_(options_.checkpoint),
      resumed_(!resumed.empty()),
      bytes_before_(comm_.transport().bytes_sent()) {
  check(options_of(options_));
  const std::size_t cores = cores_of_rank(comm_);
  resources_ = {.threads = static_cast<std::size_t>(options_.threads.value_or(cores)),
                .group = group,
                .placement = options_.placement.value_or(Placement::kAuto),
                .look_ahead = static_cast<std::size_t>(options_.look_ahead.value_or(64))};
  scratch_ = options_.scratch.empty() ? default_scratch(options_.output) : options_.scratch;
  resources_.scratch = scratch_;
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
  if (monitor_.on_epoch && comm_.size() > 1)
    fail<OptionError>("a monitor's on_epoch is for a run in one process");
  if (!comm_.is_root()) return;
  check_paths(inputs, init);
  if (!resumed_) warn_of_earlier_checkpoint();
}

void Driver::open_device() {
  if (options_.device != Device::kCuda) return;
  if (comm_.size() > 1)
    fail<OptionError>("--device cuda is for one process and one GPU; start it without mpirun");
  if (resources_.placement == Placement::kColumns)
    fail<OptionError>("--device cuda cannot use --placement columns");
  resources_.device = gpu::open_device();
}

void Driver::check_paths(std::span<const Path> inputs, const Path& init) const {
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

void Driver::warn_of_earlier_checkpoint() const try {
  if (is_replaceable(checkpoint_) && !ModelFile(File::open(checkpoint_)).account().finished) {
    warn(monitor_,
         "this run will replace the unfinished one in {} when it saves a checkpoint; `firth "
         "resume` would continue that one",
         checkpoint_.string());
  }
} catch (const Error&) {
  return;  // There is none.
}

// Counts a checkpoint and the model together, since they mostly share a disk.
void Driver::check_space(const Trainer& trainer, const Corpus& corpus) const {
  const Progress progress = trainer.progress();
  const std::int64_t models =
      1 + (options_.keep_epochs ? progress.epochs - progress.epochs_done : 0);
  StreamingGather unused(comm_);
  const std::uint64_t model_bytes = models * trainer.draft(false, unused).bytes();
  const std::uint64_t checkpoint_bytes = trainer.draft(true, unused).bytes();
  if (!comm_.is_root()) return;
  if (!options_.output.empty())
    check_writable(options_.output, model_bytes,
                   options_.keep_epochs ? advice(" with --keep-epochs") : "");
  if (checkpoint_.empty() || (options_.checkpoint_every.empty() && options_.max_time.empty()))
    return;
  check_writable(
      checkpoint_,
      checkpoint_bytes + (resumed_ ? 0 : corpus.text.size() * sizeof(Id)) +
          (same_file(folder_of(checkpoint_), folder_of(options_.output)) ? model_bytes : 0));
}

void Driver::lock_checkpoint() {
  const bool keeps_one =
      resumed_ || !options_.checkpoint_every.empty() || !options_.max_time.empty();
  if (!comm_.is_root() || !keeps_one || checkpoint_lock_ || checkpoint_.empty() ||
      !is_replaceable(checkpoint_))
    return;
  checkpoint_lock_ = FileLock::try_lock(checkpoint_);
  if (checkpoint_lock_) return;
  fail<FileError>(
      "another run is keeping its checkpoint in {}; wait for it, or give another --checkpoint",
      checkpoint_.string());
}

void Driver::check_time_while_reading() const {
  // A short reading is finished whatever the limit, so that the run leaves a checkpoint.
  constexpr double kLeastSeconds = 3;
  if (since_start_.seconds() < std::max(max_seconds_, kLeastSeconds)) return;
  fail<Error>(
      "--max-time {} passed while the input was being read, so nothing was written; allow "
      "more time, or give less input",
      options_.max_time);
}

void Driver::reserve_memory(const Footprint& footprint) {
  check_memory(footprint, resources_);
  planned_bytes_ = resident_memory() + footprint.bytes_on_rank(resources_);
}

Forecast Driver::forecast(Trainer& trainer, const Corpus& corpus, const ModelHeader& header) const {
  check_space(trainer, corpus);
  Forecast forecast = forecast_run(trainer, corpus, resources_.group, planned_bytes_);
  if (!comm_.any(!corpus.held_out.empty())) return forecast;
  const Stopwatch scoring;
  save(trainer, corpus, header, false, false, [&](const ModelDraft& draft, const ByteStream&) {
    header.score_held_out(*save_model(draft, {}, scratch_));
  });
  forecast.seconds += scoring.seconds();
  return forecast;
}

Driver::Reasons& Driver::Reasons::operator+=(const Reasons& other) {
  cancelled |= other.cancelled;
  time_is_up |= other.time_is_up;
  satisfied |= other.satisfied;
  checkpoint_is_due |= other.checkpoint_is_due;
  return *this;
}

std::shared_ptr<const ModelFile> Driver::run(Trainer& trainer, const Corpus& corpus,
                                             const ModelHeader& header) {
  lock_checkpoint();
  check_space(trainer, corpus);
  CheckpointWriter checkpoints(corpus, options_);
  std::shared_ptr<const ModelFile> model;
  // Failing to write a checkpoint or an epoch's model only warns, since the run is worth more.
  const auto save_checkpoint = [&] {
    return save(trainer, corpus, header, true, true, [&](ModelDraft draft, const ByteStream& ids) {
      checkpoints.write(std::move(draft), ids, checkpoint_);
    });
  };
  const auto save_as = [&](const Path& path, bool may_fail) {
    save(trainer, corpus, header, false, may_fail, [&](const ModelDraft& draft, const ByteStream&) {
      model = path == options_.output ? save_output(draft) : save_model(draft, path, scratch_);
    });
  };

  seconds_ = corpus.account.seconds;
  seconds_.train += trainer.seconds_of_start();
  since_training_ = since_checkpoint_ = {};
  Progress progress = trainer.progress();
  first_fraction_ = progress.fraction.value_or(0);
  const auto finished = [&] { return progress.epochs_done == progress.epochs; };

  Reasons reasons{.cancelled = comm_.all_reduce_sum(report(trainer)).cancelled};
  while (!reasons.stop() && !finished()) {
    const std::int64_t epochs_before = progress.epochs_done;
    const Stopwatch since_pause;
    trainer.train([&] {
      const Reasons own = report(trainer);
      if (own.stop() || own.checkpoint_is_due) stop_signal_.raise();
      return !stop_signal_.is_raised();
    });
    stop_signal_.reset();
    seconds_.train += since_pause.seconds();
    progress = trainer.progress();
    if (progress.epochs_done > epochs_before && options_.keep_epochs)
      save_as(epoch_path(progress.epochs_done), true);

    reasons = comm_.all_reduce_sum(report(trainer));
    if (progress.epochs_done > epochs_before && monitor_.on_epoch && !reasons.cancelled) {
      reasons.satisfied = !monitor_.on_epoch(progress, [&] {
        save_as({}, false);
        return Internals::model(std::move(model));
      });
    }
    const std::int64_t every = checkpoint_every_.epochs;
    const bool due = reasons.checkpoint_is_due ||
                     (every > 0 && progress.epochs_done / every > epochs_before / every);
    if (finished() ? resumed_ || !options_.checkpoint_every.empty() : !reasons.stop() && due) {
      save_checkpoint();
      since_checkpoint_ = {};
    }
  }

  if (finished()) {
    trainer.review(monitor_);
    if (comm_.any(!corpus.held_out.empty())) {
      // The model is safe before it is scored, and is written again with its scores.
      const bool to_file = !options_.output.empty() && is_replaceable(options_.output);
      save_as(to_file ? options_.output : Path(), false);
      reasons = comm_.all_reduce_sum(comm_.is_root() ? score_held_out(trainer, *model, header)
                                                     : Reasons());
      if (reasons.stop() && !to_file) save_as(options_.output, false);
      if (reasons.cancelled) {
        fail<Interrupted>("stopped while scoring the held-out rows{}",
                          to_file ? "; the finished model is in " + options_.output.string() : "");
      }
      if (reasons.time_is_up) {
        warn(monitor_, "--max-time {} passed, so the model has no held-out scores",
             options_.max_time);
        return model;
      }
    }
  } else {
    std::string next_step = "no checkpoint was kept";
    if (!checkpoint_.empty() && save_checkpoint()) {
      next_step = "to continue, run: firth resume " + shell_word(checkpoint_.string());
    } else if (const Path spare = options_.output.string() + ".unfinished";
               reasons.cancelled && !options_.output.empty() && is_replaceable(options_.output)) {
      save_as(spare, false);
      next_step = "the model so far is in " + spare.string();
    }
    const std::string stopped =
        fmt::format("stopped {:.1f}% through training", 100 * progress.fraction.value_or(0));
    // An interrupted run must not put half a model in place of a whole one.
    if (reasons.cancelled) fail<Interrupted>("{}; {}", stopped, next_step);
    if (!reasons.satisfied)
      warn(monitor_, "--max-time {} {}; {}", options_.max_time, stopped, next_step);
  }
  save_as(options_.output, false);
  return model;
}

std::shared_ptr<const ModelFile> Driver::save_output(const ModelDraft& draft) const try {
  return save_model(draft, options_.output, scratch_);
} catch (const FileError& error) {
  if (options_.output.empty() || !is_replaceable(options_.output)) throw;
  const Path name =
      tagged(options_.output.filename(), fmt::format("rescued-{:08x}", std::random_device()()));
  for (const Path& folder : {scratch_, default_scratch({})}) {
    try {
      save_model(draft, folder / name, folder);
    } catch (const FileError&) {
      continue;
    }
    throw MarkedMessage{fmt::format("{}; the model was saved as {} instead",
                                    MarkedMessage::of(error).text, (folder / name).string())}
        .as<FileError>(error.code());
  }
  throw;
}

Driver::Reasons Driver::score_held_out(const Trainer& trainer, const ModelFile& model,
                                       const ModelHeader& header) {
  Reasons reasons;
  try {
    const Monitor scoring = {.on_progress = [&, trained = trainer.progress()](Progress progress) {
      progress.stage = Progress::Stage::kScoring;
      progress.epochs_done = trained.epochs_done;
      progress.epochs = trained.epochs;
      reasons = report(progress);
      return !reasons.stop();
    }};
    const ProgressReporter reporter(scoring, Progress::Stage::kScoring);
    held_out_ = header.score_held_out(model);
  } catch (const Interrupted&) {
    if (!reasons.stop()) throw;
  }
  return reasons;
}

Driver::Reasons Driver::report(const Trainer& trainer) {
  Progress progress = trainer.progress();
  if (const double done = progress.fraction.value_or(0) - first_fraction_; done > 0) {
    const double per_second = done / since_training_.seconds();
    progress.seconds_left = (1 - progress.fraction.value_or(0)) / per_second;
    const std::uint64_t tokens = trainer.tokens_per_epoch();
    progress.tokens_per_second =
        per_second * static_cast<double>(tokens) * static_cast<double>(progress.epochs);
  }
  return report(progress);
}

Driver::Reasons Driver::report(const Progress& progress) {
  cancelled_ = cancelled_ || (monitor_.on_progress && !monitor_.on_progress(progress));
  return {cancelled_, since_start_.seconds() >= max_seconds_,
          since_checkpoint_.seconds() >= checkpoint_every_.seconds};
}

bool Driver::save(const Trainer& trainer, const Corpus& corpus, const ModelHeader& header,
                  bool state, bool may_fail, const Write& write) const {
  StreamingGather gather(comm_);
  ModelDraft draft = trainer.draft(state, gather);
  draft.threads = resources_.threads;
  draft.set_kind(header.kind);
  draft.require_version(header.format_version);
  draft.metadata["options"] = header.options;
  for (const auto& [section, json] : held_out_.fitted) draft.metadata[section] = json;
  complete_account(draft.account, trainer);
  if (!corpus.phrases.empty())
    draft.tensors.push_back(tensor_of(kPhrasesTensor, std::span(corpus.phrases)));
  if (!corpus.unstemmed.empty())
    draft.tensors.push_back(tensor_of(kUnstemmedTensor, std::span(corpus.unstemmed)));
  const ByteStream ids = gather.join([&](const Sink& sink) { corpus.text.stream(sink); });
  return gather.run([&] {
    try {
      write(std::move(draft), ids);
      return true;
    } catch (const FileError& error) {
      if (!may_fail) throw;
      warn(monitor_, "{}; continuing without it", MarkedMessage::of(error).text);
      return false;
    }
  });
}

void Driver::complete_account(Account& account, const Trainer& trainer) const {
  account.held_out = held_out_.scores;
  account.seconds = seconds_;
  account.seconds.total += since_start_.seconds();
  if (comm_.size() == 1) return;
  Traffic own = trainer.traffic();
  own.bytes_sent = comm_.transport().bytes_sent() - bytes_before_;
  own.seconds_waiting /= static_cast<double>(comm_.size());
  account.traffic += comm_.all_reduce_sum(own);
  account.ranks = comm_.size();
  const std::optional<Placement> placement = trainer.placement();
  account.placement = placement ? kPlacementNames[static_cast<std::size_t>(*placement)] : "";
}

Path Driver::epoch_path(std::int64_t epoch) const {
  return tagged(options_.output, fmt::format("epoch{}", epoch));
}

}  // namespace firth
