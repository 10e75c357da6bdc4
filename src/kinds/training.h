// The steps of training that all kinds share: check the options, read the input, make the trainer
// and hand it to the driver. On a cluster all ranks make the same call, and only the root gets a
// model.
#pragma once

#include "kinds/list.h"
#include "train/driver.h"

namespace firth {

// A run that is ready to read its input. All that can be checked before that has been.
struct Training {
  Training(const Group& group, const std::vector<Path>& input_paths, ModelOptions given,
           const RunOptions& run, const Monitor& monitor);

  Corpus read();

  const std::vector<Path>& inputs;
  const Kind& kind;
  ModelOptions options;
  std::shared_ptr<const ModelFile> init;  // The model to start from, or null.
  Driver driver;
};

// How the driver is to label and score the model. The corpus must outlive the result.
ModelHeader header_of(ModelOptions options, const Corpus& corpus, std::size_t threads);

TrainerRequest trainer_request(const Corpus& corpus, Driver& driver);

// With a `forecast`, it is a dry run, which fills that and makes no model.
std::shared_ptr<const ModelFile> train_model(Training training, Forecast* forecast = nullptr);

std::shared_ptr<const ModelFile> resume_model(const Group& group, const Path& checkpoint,
                                              const RunOptions& run, const Monitor& monitor);
// The same, with options in place of the stored ones.
std::shared_ptr<const ModelFile> resume_checkpoint(const Group& group,
                                                   std::shared_ptr<const ModelFile> file,
                                                   ModelOptions options, const RunOptions& run,
                                                   const Monitor& monitor);
// The last step of those: trains on from the state in the file.
std::shared_ptr<const ModelFile> continue_training(std::shared_ptr<const ModelFile> file,
                                                   ModelOptions options, const Corpus& corpus,
                                                   const RunOptions& run, Driver& driver);

}  // namespace firth
