// Skip-gram and CBOW (Mikolov et al., 2013). All context words of a window share its outputs, as in
// pWord2Vec (Ji et al., 2016), which turns a window into a small matrix product.
#pragma once

#include "embed/objective.h"
#include "embed/parameters.h"
#include "embed/schedule.h"
#include "embed/windows.h"
#include "model/trainer.h"

namespace firth {

class VectorTrainer final : public Trainer {
 public:
  // No option is left to its default. The corpus must outlive the trainer.
  VectorTrainer(const Corpus& corpus, const WordOptions& options, std::size_t threads);

  void inherit(const ModelFile& model, const Monitor& monitor);
  void restore(const ModelFile& checkpoint);

  void train(const std::function<bool()>& keep_going) override;
  Progress progress() const override { return schedule_.progress(); }
  ModelDraft draft(bool state) const override;
  void review(const Monitor& monitor) const override;

 private:
  Tally train_block(const Schedule::Task& task, Plan& plan);
  float rate_at(double share_of_run) const;

  const Corpus& corpus_;
  WordOptions options_;
  std::size_t threads_;
  Windows windows_;
  Objective objective_;
  Parameters parameters_;
  Schedule schedule_;
};

}  // namespace firth
