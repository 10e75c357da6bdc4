// Which block comes next, and how far through the whole run that is. Its state is the epoch and the
// set of finished blocks, which depends on neither threads nor ranks.
#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <vector>

#include "base/range.h"
#include "cluster/communicator.h"
#include "embed/examples/example_batch.h"
#include "firth/monitor.h"
#include "model/model_file.h"

namespace firth {

struct Tally {
  double loss = 0;
  std::uint64_t examples = 0;
  std::uint64_t predictions = 0;

  Tally& operator+=(const Tally& other);
};

// Threads may share it.
class Schedule {
 public:
  // The rank runs its `own` blocks, and the group's other ranks the rest.
  Schedule(std::size_t blocks, Range own, std::size_t epochs, std::uint64_t seed,
           const Group& group);

  // The blocks that were unfinished at the last `sync`: by their place in line, or the next one.
  std::optional<Task> task(std::size_t turn) const;
  std::optional<Task> take();
  void finish(const Task& task, const Tally& tally);

  // Learns what the other ranks have finished, and moves to the next epoch if that is every block.
  // All ranks call it together, with no task under way.
  void sync();

  Progress progress() const;
  std::uint64_t predictions() const { return tally_.predictions; }
  void save(ModelDraft& draft, bool state) const;
  void restore(const ModelFile& checkpoint);

 private:
  void shuffle_remaining();

  Range own_;
  std::size_t epochs_;
  std::uint64_t seed_;
  Communicator comm_;
  std::vector<std::size_t> waiting_;  // The own blocks that were unfinished at the last `sync`.

  mutable std::mutex mutex_;
  std::vector<double> losses_;  // One for each finished epoch.
  std::vector<std::uint8_t> finished_;
  std::size_t own_finished_ = 0;
  std::size_t next_ = 0;
  Tally tally_;  // Of this epoch, except that predictions count from the start.
  Tally unsynced_;
};

}  // namespace firth
