// Skip-gram and CBOW (Mikolov et al., 2013). All context words of a window share its outputs, as in
// pWord2Vec (Ji et al., 2016), which turns a window into a small matrix product.
#pragma once

#include "embed/course.h"
#include "embed/windows.h"

namespace firth {

class VectorTrainer final : public Trainer {
 public:
  // No option is left to its default. The corpus must outlive the trainer.
  VectorTrainer(const Corpus& corpus, const WordOptions& options, const Resources& resources);

  void inherit(const ModelFile& model, const Monitor& monitor);
  void restore(const ModelFile& checkpoint);

  void train(const std::function<bool()>& keep_going) override;
  Progress progress() const override { return schedule_.progress(); }
  ModelDraft draft(bool state, Funnel& funnel) const override;
  Traffic traffic() const override;
  Placement placement() const override;
  void review(const Monitor& monitor) const override;

 private:
  const Corpus& corpus_;
  WordOptions options_;
  bool by_columns_;
  Channel channel_;
  Windows windows_;
  Objective objective_;
  Parameters parameters_;
  Schedule schedule_;
  std::unique_ptr<Pace> pace_;
};

}  // namespace firth
