#include "train/forecast.h"

#include "base/fail.h"
#include "base/stopwatch.h"
#include "cluster/stop_signal.h"
#include "platform/machine.h"

namespace firth {
namespace {

// The first steps wait for fresh pages and cold caches, so they do not count toward the rate.
constexpr double kWarmUpSeconds = 0.5;
constexpr double kTrialSeconds = 1.5;

// Returns the share of the whole training that is then done.
double train_for(double seconds, Trainer& trainer, const Group& group) {
  const Communicator comm(group);
  StopSignal stop_signal(group);
  const Stopwatch stopwatch;
  while (trainer.progress().epochs_done < trainer.progress().epochs &&
         !comm.any(stopwatch.seconds() >= seconds)) {
    trainer.train([&] {
      if (stopwatch.seconds() >= seconds) stop_signal.raise();
      return !stop_signal.is_raised();
    });
    stop_signal.reset();
  }
  return trainer.progress().fraction.value_or(1);
}

}  // namespace

void check_memory(const Footprint& footprint, const Resources& resources) {
  const std::uint64_t needed = footprint.bytes_on_rank(resources);
  const std::uint64_t room = available_memory();
  if (needed <= room) return;
  fail<MemoryError>(
      "this model needs {} MB of memory{}, and {} MB are free; {}, or use more machines",
      divide_up(needed, 1'000'000), resources.group.size() > 1 ? " on each rank" : "",
      room / 1'000'000, footprint.remedy);
}

Forecast forecast_run(Trainer& trainer, const Corpus& corpus, const Group& group,
                      std::uint64_t planned_bytes) {
  const Communicator comm(group);
  const auto bytes_so_far = [&] {
    return static_cast<double>(comm.all_reduce_sum(comm.transport().bytes_sent()));
  };
  const double reading_bytes = bytes_so_far();
  const Stopwatch all;
  const double warm = train_for(kWarmUpSeconds, trainer, group);
  const double warm_bytes = bytes_so_far();
  const Stopwatch trial;
  const double done = train_for(kTrialSeconds, trainer, group);
  const double trials_left = done > warm ? (1 - done) / (done - warm) : 0;
  Forecast forecast{.account = corpus.account,
                    .sample = corpus.sample,
                    .seconds = corpus.account.seconds.read + trainer.seconds_of_start() +
                               all.seconds() + trial.seconds() * trials_left};
  double bytes = bytes_so_far();
  bytes += (bytes - warm_bytes) * comm.all_gather(trials_left)[0];
  if (const auto expected = trainer.expected_bytes(); expected && comm.any(done < 1))
    bytes = reading_bytes + *expected;

  // Saving has buffers of its own.
  StreamingGather gather(comm);
  const ModelDraft draft = trainer.draft(false, gather);
  forecast.account.epochs = draft.account.epochs;
  forecast.model_bytes = draft.bytes();
  const double unsaved_bytes = bytes_so_far();
  const Stopwatch saving;
  gather.run([&] {
    Output nowhere("/dev/null");
    draft.write(nowhere);
    return true;
  });
  forecast.seconds += saving.seconds();
  forecast.bytes_sent = static_cast<std::uint64_t>(bytes + bytes_so_far() - unsaved_bytes);
  forecast.peak_bytes = std::max(planned_bytes, peak_resident_memory());
  return forecast;
}

}  // namespace firth
