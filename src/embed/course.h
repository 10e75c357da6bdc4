// What is the same however a vector model's blocks are run: planning one, and counting it as done.
#pragma once

#include <functional>
#include <memory>

#include "embed/examples.h"
#include "embed/objective.h"
#include "embed/parameters.h"
#include "embed/schedule.h"
#include "model/trainer.h"

namespace firth {

// Threads may share it.
struct Course {
  const Recipe& recipe;
  const Examples& examples;
  const Objective& objective;
  Parameters& parameters;
  Schedule& schedule;

  // Completes a plan that has its task and its text.
  void complete(Plan& plan) const;
  Batch batch(const Plan& plan, Rows input_rows, std::span<const Slot> inputs, Rows output_rows,
              std::span<const Slot> outputs) const;
  void finish(const Plan& plan, double loss) const;
};

// Runs the rest of an epoch's blocks, or pauses soon after `keep_going` returns false.
class Pace {
 public:
  Pace() = default;
  Pace(const Pace&) = delete;
  Pace& operator=(const Pace&) = delete;
  virtual ~Pace() = default;

  virtual void run(const std::function<bool()>& keep_going) = 0;
  // Brings the parameters up to date, if they are trained elsewhere.
  virtual void fetch() {}
  virtual double seconds_waiting() const { return 0; }  // Outside the store.
};

// Each thread takes a block whenever it is free, and works on the store's rows.
std::unique_ptr<Pace> free_pace(const Course& course, const Resources& resources);
// Logical workers work on copies of the rows, which are merged in a fixed order.
std::unique_ptr<Pace> lockstep_pace(const Course& course, const Resources& resources);
// Every rank runs every block, on its own columns of the rows.
std::unique_ptr<Pace> column_pace(const Course& course, const Resources& resources);
// The rows stay on a GPU, which makes its own plans for many blocks at a time.
std::unique_ptr<Pace> gpu_pace(const Course& course, std::span<const std::uint64_t> frequencies,
                               const Resources& resources);

}  // namespace firth
