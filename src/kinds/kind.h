// A kind of model, such as words or topics, as one value: all that the rest of Firth needs to know
// about it. Nothing outside a kind's own folder asks which kind it is working with.
#pragma once

#include <map>
#include <memory>

#include "base/fail.h"
#include "corpus/corpus.h"
#include "eval/labels.h"
#include "kinds/inference.h"
#include "kinds/recommendation.h"
#include "model/trainer.h"
#include "options/kind_info.h"
#include "options/option_lists.h"

namespace firth {

struct ReadRequest {
  std::span<const Path> inputs;
  WordFilter& filter;     // Made from `key_rules`.
  const ModelFile* init;  // The model to start from, or null.
  ReadContext context;
  bool on_gpu = false;  // For defaults that only the cores can follow.
};

struct TrainerRequest {
  const Corpus& corpus;  // It outlives the trainer.
  const Resources& resources;
  const Monitor& monitor;
  // Call it before allocating much. It throws if that would not fit.
  std::function<void(const Footprint&)> reserve_memory;
  // At most one of these is set.
  const ModelFile* init = nullptr;
  const ModelFile* checkpoint = nullptr;
};

// Each function's `ModelOptions` hold this kind's own type of options. On a cluster, all ranks make
// the calls for training together.
class Kind {
 public:
  explicit Kind(KindInfo facts) : info(std::move(facts)) {}
  Kind(const Kind&) = delete;
  Kind& operator=(const Kind&) = delete;
  virtual ~Kind() = default;

  const KindInfo info;

  // Its flags, bound to the fields. Help, Python's keywords and the metadata follow from them.
  virtual OptionList flags(ModelOptions& options) const = 0;

  // Training calls these in this order. A resumed run skips `key_rules` and `read`.

  // For a default that depends on the device or the placement. A resumed run skips this too.
  virtual void suit_run(ModelOptions& /*options*/, const RunOptions& /*run*/,
                        const Monitor& /*monitor*/) const {}
  // Sees the options as they were given, before those of `TextOptions` get their usual defaults.
  virtual void prepare_options(ModelOptions& /*options*/) const {}
  // Sets the defaults that need no input, and refuses options that contradict each other or `init`.
  // Those of `TextOptions` are already set. It must leave resolved options as they are.
  virtual void resolve_defaults(ModelOptions& options, const ModelFile* init) const = 0;
  // Refuses options that the ranks, the placement or the device cannot follow. The device is not
  // open yet: the `RunOptions` say which it is.
  virtual void check_run(const ModelOptions& /*options*/, const RunOptions& /*run*/,
                         const Resources& /*resources*/) const {}
  // Which keys are kept: by default, as the kind's `TextOptions` say, or all if it has none.
  virtual TextOptions key_rules(const ModelOptions& options) const;
  // Reads the input, and sets the defaults that depend on it.
  virtual Corpus read(ModelOptions& options, const ReadRequest& request) const = 0;
  virtual std::unique_ptr<Trainer> make_trainer(const ModelOptions& options,
                                                const TrainerRequest& request) const = 0;
  // For `Account::held_out`, if `read` filled `Corpus::held_out`. Only the root calls it.
  virtual std::map<std::string, double> score_held_out(const ModelFile& /*model*/,
                                                       const Corpus& /*corpus*/,
                                                       std::size_t /*threads*/) const {
    return {};
  }

  // The same, for a kind that also fits something to those rows, and keeps it in the model.
  virtual HeldOutResult use_held_out(const ModelFile& model, const Corpus& corpus,
                                     std::size_t threads) const {
    return {score_held_out(model, corpus, threads)};
  }

  // Warns if the finished model is of little use. Only the root calls it.
  virtual void review(const ModelFile& /*model*/, const Monitor& /*monitor*/) const {}

  // Where a checkpoint's text may be divided among ranks, as in `read`. None if there is no text.
  virtual std::optional<Split> text_split() const { return Split::kBetweenTokens; }

  // Using a trained model, which must outlive an inferrer.
  virtual std::unique_ptr<Inferrer> make_inferrer(const ModelFile& model,
                                                  const InferOptions& options) const;
  // As `Model::predict_to`. The output is none of the files that are read.
  virtual Account predict(const ModelFile& model, const std::vector<Path>& inputs,
                          const Path& output, const PredictOptions& options,
                          const Monitor& monitor) const;
  // The probability of a link for each pair of the inputs, in their order.
  virtual Account predict_links(const ModelFile& model, const std::vector<Path>& inputs,
                                const PredictOptions& options, const Monitor& monitor,
                                const TakePrediction& take) const;
  virtual void export_model(const ModelFile& model, const Path& path, std::string_view format,
                            const ExportOptions& options, const Monitor& monitor) const = 0;
  // Hands each user's list to `take`, best first, and returns the account of the inputs.
  virtual Account recommend(const RecommendRequest& request, const TakeList& take) const;
  // How well the lists foretell the events of the request's inputs.
  virtual std::map<std::string, double> score_events(const RecommendRequest& request) const;
};

// Gives an option the value that the --init model has, and refuses another. `flag` is from
// `advice`.
template <class Value>
void inherit_option(std::string_view flag, std::optional<Value>& value,
                    std::type_identity_t<Value> before, const ModelFile& init) {
  if (value && *value != before) {
    if constexpr (std::is_enum_v<Value>) {
      fail<OptionError>("{0} differs from that of {1}; leave {0} out", flag, init.name());
    } else {
      fail<OptionError>("{0} {1} differs from the {2} of {3}; leave {0} out", flag, *value, before,
                        init.name());
    }
  }
  value = before;
}

// For an export that searches no neighbours.
void refuse_search_options(const ExportOptions& options);
// For one that does not read the model's input again.
void refuse_inputs(const ExportOptions& options);

// The part of the options that is a `Base`, such as `TextOptions`; null if they have none.
template <class Base, class Any>
Base* options_as(Any& options) {
  return std::visit(
      []<class Own>(Own& own) -> Base* {
        if constexpr (std::is_base_of_v<Base, Own>) return &own;
        return nullptr;
      },
      options);
}

}  // namespace firth
