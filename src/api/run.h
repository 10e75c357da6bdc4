// Drives any trainer to its end: progress, checkpoints, early stops and the final model.
#pragma once

#include <memory>
#include <span>

#include "api/interval.h"
#include "base/stopwatch.h"
#include "corpus/corpus.h"
#include "model/trainer.h"

namespace firth {

class Run {
 public:
  // Checks the options, and that all it will write can be written and is none of `inputs`. The
  // model to start from may be written over, but only by the final model. A run that goes on from a
  // checkpoint keeps that one up to date, unless the options name another.
  Run(RunOptions options, Monitor monitor, std::span<const Path> inputs, const Path& init,
      const Path& resumed = {});

  std::size_t threads() const { return threads_; }
  const Path& scratch() const { return scratch_; }

  std::shared_ptr<const ModelFile> drive(Trainer& trainer, const Corpus& corpus);

 private:
  void check_paths(std::span<const Path> inputs, const Path& init) const;
  void warn_of_earlier_checkpoint() const;
  void check_space(const Trainer& trainer, const Corpus& corpus) const;
  bool report(Progress progress, const Corpus& corpus);
  ModelDraft timed_draft(const Trainer& trainer, bool state) const;
  Path epoch_path(std::int64_t epoch) const;

  RunOptions options_;
  Monitor monitor_;
  std::size_t threads_ = 1;
  Path scratch_;
  Path checkpoint_;  // Empty if there is no place for one.
  Interval checkpoint_every_;
  double max_seconds_ = 0;
  bool resumed_;
  bool cancelled_ = false;

  Stopwatch since_start_;
  Stopwatch since_training_;
  double first_fraction_ = 0;
  Account::Seconds seconds_;  // With the total as it was before this run began.
};

}  // namespace firth
