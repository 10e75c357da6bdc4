// What all kinds of embedding share. Such a kind has options that derive from `VectorOptions`, and
// describes its model as a `ModelSpec`; clusters, checkpoints, queries and exports then just work.
#pragma once

#include "embed/model_spec.h"
#include "kinds/list.h"

namespace firth {

// Default learning rates.
struct Rates {
  double sgd;
  double hierarchical;  // SGD's, with hierarchical softmax.
  double adagrad;
};
inline constexpr Rates kSkipgramRates = {0.05, 0.025, 0.1};
inline constexpr Rates kCbowRates = {0.14, 0.1, 0.2};

// The default --epochs for text: `usual`, and more for a text of fewer than `enough_tokens`.
struct EpochRule {
  std::int64_t usual;
  std::uint64_t enough_tokens;
};

// `vector_options` for words and documents, whose --epochs may be left to the rule.
OptionList text_vector_options(VectorOptions& options, std::string_view dim, EpochRule rule);

// Sets their defaults that depend on the size of the text: `subsample` and `epochs`.
void resolve_text_vector_defaults(VectorOptions& options, const Corpus& corpus,
                                  const ModelFile* init, EpochRule rule);

// How many tokens a model was trained on, or an estimate.
double tokens_behind(const ModelFile& model);

// Sets all defaults of `VectorOptions` but `subsample`. The dimension is that of `init`, if any.
void resolve_vector_defaults(VectorOptions& options, const ModelFile* init, std::int64_t dim,
                             Rates rates);

// `usual`, or more for a small input, where every key exceeds that and most tokens would be
// dropped.
double default_subsample(const Corpus& corpus, double usual);

// Refuses an --init model whose keys are documents for a kind whose keys are not, and the reverse.
void check_init(const ModelFile* init, bool keys_are_documents = false);

// The defaults of the command and Python. C++'s own `epochs` is a number, which programs may use.
template <class Options>
Options with_epochs_by_size(Options options) {
  options.epochs = VectorOptions::kEpochsBySize;
  return options;
}

class VectorKind : public Kind {
 public:
  using Kind::Kind;

  // The tables, examples and objective. All defaults are resolved by now.
  virtual ModelSpec describe(const ModelOptions& options, const Corpus& corpus,
                             const Group& group) const = 0;
  // For parts of the spec that depend on the --init model or on the checkpoint.
  virtual void extend(ModelSpec& /*spec*/, const ModelOptions& /*options*/,
                      const TrainerRequest& /*request*/) const {}
  // The memory that `score_held_out` takes beside the tables and a copy of the vectors.
  virtual std::uint64_t held_out_bytes(const Corpus& /*corpus*/, std::size_t /*dim*/) const {
    return 0;
  }
  // Whether the --init model cannot have seen what is held out.
  virtual bool holds_out_only_new_rows(const ModelOptions& /*options*/) const { return false; }

  void prepare_options(ModelOptions& options) const override;
  void check_run(const ModelOptions& options, const RunOptions& run,
                 const Resources& resources) const override;
  std::unique_ptr<Trainer> make_trainer(const ModelOptions& options,
                                        const TrainerRequest& request) const override;
  Account predict(const ModelFile& model, const std::vector<Path>& inputs, const Path& output,
                  const PredictOptions& options, const Monitor& monitor) const override;
  void export_model(const ModelFile& model, const Path& path, std::string_view format,
                    const ExportOptions& options, const Monitor& monitor) const override;

 private:
  void warn_of_init(ModelOptions options, const ModelFile& init, const Monitor& monitor) const;
};

}  // namespace firth
