// Trains a classifier on the store, as vectors are trained, and calibrates it along the way.
#pragma once

#include "classify/settings.h"
#include "corpus/corpus.h"
#include "model/trainer.h"

namespace firth {

struct ClassifierRequest {
  const Corpus& corpus;  // It outlives the trainer.
  const ClassifierOptions& options;
  ClassifierSettings settings;
  const Resources& resources;
  const Monitor& monitor;
  std::function<void(const Footprint&)> reserve_memory;
  // At most one of these is set. The first is a classifier, or a model of word vectors.
  std::shared_ptr<const ModelFile> init;
  const ModelFile* checkpoint;
};

std::unique_ptr<Trainer> make_classifier_trainer(const ClassifierRequest& request);

}  // namespace firth
