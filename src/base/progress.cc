#include "base/progress.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/fail.h"

namespace firth {
namespace {

constexpr double kSecondsBetweenReports = 0.09;
constexpr double kSecondsOfSilenceAfterOthers = 0.5;

// NOLINTNEXTLINE(*-avoid-non-const-global-variables)
thread_local ProgressReporter* innermost_reporter = nullptr;

}  // namespace

ProgressReporter::ProgressReporter(const Monitor& monitor, Progress::Stage stage)
    : monitor_(monitor),
      stage_(stage),
      outer_(std::exchange(innermost_reporter, this)),
      points_([this] { report(); }) {
  // By reference, since a caller's function may have state.
  if (monitor.on_warning) relay_.on_warning = std::cref(monitor.on_warning);
  relay_.spell_option = monitor.spell_option;
  relay_.on_progress = [this](const Progress& progress) {
    since_report_ = {};
    relayed_last_ = true;
    return !monitor_.on_progress || monitor_.on_progress(progress);
  };
}

ProgressReporter::~ProgressReporter() { innermost_reporter = outer_; }

void ProgressReporter::report() {
  const double pause = relayed_last_ ? kSecondsOfSilenceAfterOthers : kSecondsBetweenReports;
  if (!monitor_.on_progress || since_report_.seconds() < pause) return;
  since_report_ = {};
  relayed_last_ = false;
  const Progress progress = counter_ != nullptr ? counter_->progress() : Progress{stage_};
  if (!monitor_.on_progress(progress))
    fail<Interrupted>("stopped while {}", stage_name(progress.stage));
}

ProgressCounter::ProgressCounter(Progress::Stage stage, std::uint64_t steps)
    : stage_(stage), steps_(steps), reporter_(innermost_reporter) {
  if (reporter_ != nullptr && reporter_->counter_ == nullptr) reporter_->counter_ = this;
}

ProgressCounter::~ProgressCounter() {
  if (reporter_ != nullptr && reporter_->counter_ == this) reporter_->counter_ = nullptr;
}

Progress ProgressCounter::progress() const {
  if (steps_ == 0) return {stage_};
  const double fraction = std::min(1.0, static_cast<double>(done_) / static_cast<double>(steps_));
  if (fraction == 0) return {stage_, fraction};
  return {stage_, fraction, stopwatch_.seconds() * (1 - fraction) / fraction};
}

const char* stage_name(Progress::Stage stage) {
  static constexpr std::array kNames = {"reading",   "training", "sampling",
                                        "inferring", "indexing", "searching",
                                        "scoring",   "writing",  "aligning"};
  return kNames.at(static_cast<std::size_t>(stage));
}

}  // namespace firth
