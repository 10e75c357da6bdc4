// Latent Dirichlet allocation (Blei, Ng and Jordan, 2003): sweeps, priors and the saved model.
#pragma once

#include "corpus/corpus.h"
#include "model/trainer.h"
#include "topics/chain.h"
#include "topics/prior_regression.h"
#include "topics/sample_start.h"

namespace firth {

// The settings of a topic model, resolved.
struct TopicHyperparameters {
  std::size_t topics;
  std::uint64_t sweeps;
  // The priors at the start. Where one is unset, that of the --init model is used.
  std::optional<double> alpha;
  std::optional<double> beta;
  bool fit_priors;
  std::optional<std::uint64_t> staleness;  // In sweeps. If unset, counts are exchanged within each.
  std::uint64_t seed;
  bool deterministic;
  bool until_level;  // `sweeps` are then the most.
  bool has_init;
};

// Of a corpus that was read, and not restored.
inline std::shared_ptr<const TopicGuides> guides_of(const Corpus& corpus) {
  return std::any_cast<std::shared_ptr<const TopicGuides>>(corpus.of_kind);
}

Footprint footprint_of(const TopicHyperparameters& hyper, const Corpus& corpus,
                       const Resources& resources);

class TopicTrainer final : public Trainer {
 public:
  // Starts afresh, or from the topics of `init`. The corpus must outlive the trainer.
  TopicTrainer(const Corpus& corpus, const TopicHyperparameters& hyper, const Resources& resources,
               const ModelFile* init, const Monitor& monitor);
  // Goes on from a checkpoint or a finished model.
  TopicTrainer(const Corpus& corpus, const TopicHyperparameters& hyper, const ModelFile& checkpoint,
               const Resources& resources);

  // One whole sweep, or as many as lie between two exchanges, whatever `keep_going` says.
  void train(const std::function<bool()>& keep_going) override;
  Progress progress() const override;
  std::uint64_t tokens_per_epoch() const override { return tokens_; }
  ModelDraft draft(bool state, StreamingGather& gather) const override;
  double seconds_of_start() const override { return seconds_of_start_; }
  Traffic traffic() const override { return chain_->traffic(); }
  void review(const Monitor& monitor) const override;

 private:
  void start(const Resources& resources, const Monitor& monitor);
  void start_from(const ModelFile& init, const Resources& resources);
  void add_regression(const Resources& resources);
  void trace();
  std::uint64_t burn_in() const;
  void end_if_level();
  std::vector<std::int64_t> real_totals() const;  // Without the seeds' pseudo-counts.
  void add_word_tensors(ModelDraft& draft, StreamingGather& gather) const;
  void add_document_tensors(ModelDraft& draft, StreamingGather& gather) const;
  ByteStream offsets_of(std::vector<std::uint64_t> lengths) const;

  const Corpus& corpus_;
  TopicHyperparameters hyper_;
  std::uint64_t tokens_;
  Communicator comm_;
  std::shared_ptr<const TopicGuides> guides_;
  SeedPrior seeds_;
  SampleStart sample_start_;
  std::unique_ptr<Chain> chain_;
  std::optional<PriorRegression> regression_;  // With covariates.
  Priors priors_;
  Account account_;
  bool is_level_ = false;
  double seconds_of_start_ = 0;
  double seconds_training_ = 0;
};

}  // namespace firth
