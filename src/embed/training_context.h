// What all executors of one run share, and what each does with a block besides training it.
#pragma once

#include "embed/model_spec.h"
#include "embed/parameters.h"
#include "embed/schedule.h"

namespace firth {

// Threads may share it.
struct TrainingContext {
  const Hyperparameters& hyper;
  const ExampleSource& examples;
  const Objective& objective;
  Parameters& parameters;
  Schedule& schedule;

  // Makes the examples and outputs of a batch that has its task and its text.
  void make_batch(ExampleBatch& batch) const;
  // Counts a trained batch's examples, and marks their rows as trained. Throws if its loss shows
  // that training has diverged.
  Tally tally(const ExampleBatch& batch, double loss) const;
  void finish(const ExampleBatch& batch, double loss) const {
    schedule.finish(batch.task, tally(batch, loss));
  }
};

}  // namespace firth
