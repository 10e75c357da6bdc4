// The one trainer of vectors. All context keys of a window share its outputs, as in pWord2Vec (Ji
// et al., 2016), which turns a window into a small matrix product.
#pragma once

#include "embed/model_spec.h"
#include "embed/training_context.h"

namespace firth {

Footprint footprint_of(const ModelSpec& spec, const Corpus& corpus);

class VectorTrainer final : public Trainer {
 public:
  // The corpus must outlive the trainer.
  VectorTrainer(const Corpus& corpus, ModelSpec spec, const Resources& resources);

  void warm_start(const ModelFile& model, const Monitor& monitor);
  void restore(const ModelFile& checkpoint);

  void train(const std::function<bool()>& keep_going) override;
  Progress progress() const override { return schedule_.progress(); }
  std::uint64_t tokens_per_epoch() const override { return spec_.examples->tokens(); }
  ModelDraft draft(bool state, StreamingGather& gather) const override;
  Traffic traffic() const override;
  Placement placement() const override;
  void review(const Monitor& monitor) const override;

 private:
  const Corpus& corpus_;
  ModelSpec spec_;
  bool by_columns_;
  Communicator comm_;
  Objective objective_;
  Parameters parameters_;
  Schedule schedule_;
  std::unique_ptr<Executor> executor_;
};

}  // namespace firth
