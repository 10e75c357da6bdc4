// How a long job reports to its caller, and how the caller stops it. The library never prints.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

namespace firth {

class Model;

struct Progress {
  enum class Stage : std::uint8_t {
    kReading,
    kTraining,
    kSampling,
    kInferring,
    kIndexing,
    kSearching,
    kScoring,
    kWriting,
    kAligning,
  };

  Stage stage = Stage::kReading;
  std::optional<double> fraction;  // Of the stage, if its length is known.
  std::optional<double> seconds_left;
  double tokens_per_second = 0;  // Zero in a stage that has no tokens.
  std::int64_t epochs_done = 0;  // When sampling topics, an epoch is a sweep.
  std::int64_t epochs = 0;
  std::optional<double> loss;            // The mean so far in the current epoch.
  std::optional<double> log_likelihood;  // Of topics, per token, as last traced.
  // Only in the last report of an `approximate` search: the share of the exact answers that it
  // found, as estimated on a sample of the queries.
  std::optional<double> recall;
};

// The functions are optional, and run on the thread that started the job.
struct Monitor {
  // Called about ten times a second during any long job, and after each
  // epoch. Returning false stops the job, which saves a checkpoint if it has a place for one and
  // throws `Interrupted`.
  std::function<bool(const Progress&)> on_progress;
  std::function<void(const std::string&)> on_warning;
  // Called after each epoch of a run in one process. During the call, `model` makes the model so
  // far. Returning false ends training there, as `max_time` would.
  std::function<bool(const Progress&, const std::function<Model()>& model)> on_epoch;
  // How warnings name an option, given its name such as "min-count". By default, as its flag.
  std::function<std::string(const std::string& option)> spell_option;
};

}  // namespace firth
