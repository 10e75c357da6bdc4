// Takes any trainer to its end, with progress, checkpoints, early stops and the final model.
// On a cluster the ranks decide together when to pause, and the root writes every file.
#pragma once

#include <memory>
#include <span>

#include "base/stopwatch.h"
#include "cluster/stop_signal.h"
#include "corpus/corpus.h"
#include "io/file_lock.h"
#include "model/trainer.h"
#include "options/interval.h"

namespace firth {

// What the driver needs of a model beside its trainer.
struct ModelHeader {
  const KindInfo& kind;
  std::string options;  // As JSON, for the model's metadata.
  // Called on the root with the finished model, if the corpus has held something out.
  std::function<HeldOutResult(const ModelFile&)> score_held_out;
  int format_version = 1;
};

class Driver {
 public:
  // Checks the options, and that all it will write can be written and is none of `inputs`. The
  // model to start from may be written over, but only by the final model. A run that resumes from a
  // checkpoint keeps that one up to date, unless the options name another.
  Driver(const Group& group, RunOptions options, Monitor monitor, std::span<const Path> inputs,
         const Path& init, const Path& resumed = {});

  const Resources& resources() const { return resources_; }
  const Monitor& monitor() const { return monitor_; }
  ReadContext read_context() const {
    return {resources_.threads, scratch_, monitor_, resources_.group};
  }

  // Opens the GPU, if the options ask for one. Call it once the model is known to suit that, so
  // that a machine without a GPU can tell whether a command would be refused.
  void open_device();
  // Refuses a run whose checkpoint another run is keeping. A dry run does not call it.
  void lock_checkpoint();
  // Throws once --max-time has passed, since there is nothing to save yet.
  void check_time_while_reading() const;

  // Throws if a trainer of this size cannot fit. Call it before that is made.
  void reserve_memory(const Footprint& footprint);
  // A dry run, in place of `run`.
  Forecast forecast(Trainer& trainer, const Corpus& corpus, const ModelHeader& header) const;

  // Null on all ranks but the root.
  std::shared_ptr<const ModelFile> run(Trainer& trainer, const Corpus& corpus,
                                       const ModelHeader& header);

 private:
  // Why the ranks would pause. Any rank's reason holds for all.
  struct Reasons {
    bool cancelled = false;
    bool time_is_up = false;
    bool checkpoint_is_due = false;
    bool satisfied = false;  // The monitor's `on_epoch` returned false.

    Reasons& operator+=(const Reasons& other);
    bool stop() const { return cancelled || time_is_up || satisfied; }
  };
  using Write = std::function<void(ModelDraft, const ByteStream& ids)>;

  void check_paths(std::span<const Path> inputs, const Path& init) const;
  void warn_of_earlier_checkpoint() const;
  void check_space(const Trainer& trainer, const Corpus& corpus) const;
  Reasons report(const Trainer& trainer);
  Reasons report(const Progress& progress);
  // The root writes. Returns false, after a warning, if a file that `may_fail` was not written.
  bool save(const Trainer& trainer, const Corpus& corpus, const ModelHeader& header, bool state,
            bool may_fail, const Write& write) const;
  // If the output cannot be written, it tries other folders, and the error says where the model is.
  std::shared_ptr<const ModelFile> save_output(const ModelDraft& draft) const;
  // Returns why it gave up, if it did.
  Reasons score_held_out(const Trainer& trainer, const ModelFile& model, const ModelHeader& header);
  void complete_account(Account& account, const Trainer& trainer) const;
  Path epoch_path(std::int64_t epoch) const;

  Communicator comm_;
  StopSignal stop_signal_;
  RunOptions options_;
  Monitor monitor_;
  Resources resources_;
  Path scratch_;
  Path checkpoint_;  // Empty if there is no place for one.
  std::unique_ptr<FileLock> checkpoint_lock_;
  Interval checkpoint_every_;
  double max_seconds_ = 0;
  bool resumed_;
  bool cancelled_ = false;
  std::uint64_t planned_bytes_ = 0;

  Stopwatch since_start_;
  Stopwatch since_training_;
  Stopwatch since_checkpoint_;
  std::uint64_t bytes_before_;
  double first_fraction_ = 0;
  HeldOutResult held_out_;
  Account::Seconds seconds_;  // Its `total` is that of the earlier parts of a resumed run.
};

}  // namespace firth
