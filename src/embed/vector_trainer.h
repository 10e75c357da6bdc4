// The one trainer of embeddings. A `ModelSpec` says what it learns, and an `Executor` runs its
// blocks.
#pragma once

#include "embed/executors/executor.h"

namespace firth {

// The memory that the spec's tables take.
std::uint64_t table_bytes(const ModelSpec& spec);

class VectorTrainer : public Trainer {
 public:
  // The corpus must outlive the trainer.
  VectorTrainer(const Corpus& corpus, ModelSpec spec, const Resources& resources);

  void warm_start(const ModelFile& model, const Monitor& monitor) {
    parameters_.warm_start(model, monitor);
  }
  void restore(const ModelFile& checkpoint);

  void train(const std::function<bool()>& keep_going) override;
  Progress progress() const override { return schedule_.progress(); }
  std::uint64_t tokens_per_epoch() const override { return spec_.examples->tokens(); }
  ModelDraft draft(bool state, StreamingGather& gather) const override;
  Traffic traffic() const override;
  std::optional<double> expected_bytes() const override;
  std::optional<Placement> placement() const override;
  void review(const Monitor& monitor) const override;

 protected:
  const TrainingContext& context() const { return context_; }

 private:
  const Corpus& corpus_;
  ModelSpec spec_;
  bool by_columns_;
  Communicator comm_;
  Parameters parameters_;
  Schedule schedule_;
  TrainingContext context_;
  std::size_t threads_;
  std::unique_ptr<Executor> executor_;
  double seconds_training_ = 0;
  double seconds_syncing_ = 0;  // Waiting for other ranks, at the ends of epochs.
};

}  // namespace firth
