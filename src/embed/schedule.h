// Which block comes next, and how far through the whole run that is. Its state is the epoch and the
// set of finished blocks, which depends on neither threads nor ranks.
#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <vector>

#include "firth/monitor.h"
#include "model/model_file.h"

namespace firth {

struct Tally {
  double loss = 0;
  std::uint64_t examples = 0;
  std::uint64_t predictions = 0;
};

// Threads may share it.
class Schedule {
 public:
  struct Task {
    std::size_t epoch;
    std::size_t block;
    double start;  // The share of the whole run that lies before the block, and after it.
    double end;
  };

  Schedule(std::size_t blocks, std::size_t epochs, std::uint64_t seed);

  // None once all of this epoch's blocks have been handed out.
  std::optional<Task> take();
  void finish(const Task& task, const Tally& tally);
  // Moves on if every block is finished. No task may be under way.
  void close_epoch();

  Progress progress() const;
  void save(ModelDraft& draft, bool state) const;
  void restore(const ModelFile& checkpoint);

 private:
  void shuffle();

  std::size_t epochs_;
  std::uint64_t seed_;
  mutable std::mutex mutex_;
  std::vector<double> losses_;  // One for each finished epoch.
  std::vector<std::size_t> order_;
  std::vector<std::uint8_t> finished_;
  std::size_t finished_count_ = 0;
  std::size_t next_ = 0;
  Tally tally_;  // Of this epoch, except that predictions count from the start.
};

}  // namespace firth
