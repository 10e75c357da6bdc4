// What the `Driver` needs of any trainer in order to report on it, pause it and save it.
// On a cluster, all ranks call each of these together, but for `progress`.
#pragma once

#include <functional>

#include "cluster/streaming_gather.h"
#include "firth/monitor.h"
#include "gpu/device.h"
#include "model/model_file.h"

namespace firth {

// What a trainer may use of the machines.
struct Resources {
  std::size_t threads = 1;
  Group group = Group();  // NOLINT(*-member-init): its constructor is explicit.
  Placement placement = Placement::kAuto;
  std::size_t look_ahead = 0;
  std::shared_ptr<gpu::Device> device;  // Null to train on the threads.
  Path scratch;                         // A folder for temporary files.
};

// The memory that a trainer will take.
struct Footprint {
  std::uint64_t bytes;
  std::string remedy;  // The settings that make it less.

  // At the least: ranks also hold copies of each other's rows.
  std::uint64_t bytes_on_rank(const Resources& resources) const {
    return resources.placement == Placement::kReplicate ? bytes : bytes / resources.group.size();
  }
};

// What the rows that training held out have shown.
struct HeldOutResult {
  std::map<std::string, double> scores;  // For the account.
  Metadata fitted;                       // Sections for the model's file, such as a link model.
};

class Trainer {
 public:
  Trainer() = default;
  Trainer(const Trainer&) = delete;
  Trainer& operator=(const Trainer&) = delete;
  virtual ~Trainer() = default;

  // Trains to the end of the current epoch, or pauses soon after `keep_going` returns false.
  virtual void train(const std::function<bool()>& keep_going) = 0;

  // Everything but the speed and the time left. `keep_going` may call it.
  virtual Progress progress() const = 0;
  virtual std::uint64_t tokens_per_epoch() const = 0;
  // What its constructor spent on a start, which counts as training.
  virtual double seconds_of_start() const { return 0; }

  // The model so far, but for its kind and options. With `state`, also all that is needed to go on
  // from exactly here. The root can write it within `gather.run`.
  virtual ModelDraft draft(bool state, StreamingGather& gather) const = 0;

  // Of this rank, but for the bytes sent, which the driver counts.
  virtual Traffic traffic() const = 0;
  // What all ranks will send while they train, if that is not in proportion to the work done.
  virtual std::optional<double> expected_bytes() const { return std::nullopt; }
  // None for a trainer whose parameters are not in the store.
  virtual std::optional<Placement> placement() const { return std::nullopt; }

  // Warns of whatever a user should know about the finished model, or refuses a useless one.
  virtual void review(const Monitor& monitor) const = 0;
};

}  // namespace firth
