// One block's work, in keys. Leasing the keys turns it into a batch for the kernel.
#pragma once

#include <cstdint>
#include <vector>

#include "base/key_table.h"
#include "kernels/window.h"

namespace firth {

// A block's turn in the run.
struct Task {
  std::size_t epoch;
  std::size_t block;
  double start;  // The share of the whole run that lies before the block, and after it.
  double end;
};

struct ExampleBatch {
  Task task{};
  std::vector<Id> text;  // What the block was planned from, if that lies on one rank only.
  std::vector<Id> inputs;
  std::vector<Step> steps;
  std::vector<Id> targets;  // What each step predicts.
  std::vector<Id> negatives;
  std::vector<Id> outputs;
  std::vector<std::int8_t> signs;
  // The outputs are rows of the input table, and their keys follow the inputs in place of
  // `outputs`.
  bool tied = false;
};

}  // namespace firth
