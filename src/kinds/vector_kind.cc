#include "kinds/vector_kind.h"

#include <cmath>
#include <numeric>

#include "embed/vector_trainer.h"
#include "json/json.h"
#include "kinds/key_predictions.h"
#include "model/vector_tables.h"
#include "text/word_breaker.h"

namespace firth {

constexpr std::int64_t kMostEpochsMultiple = 10;

OptionList text_vector_options(VectorOptions& options, std::string_view dim, EpochRule rule) {
  OptionList flags = vector_options(options, dim, "0.0001, or 100 / tokens if that is more");
  std::ranges::find(flags, "epochs", &Option::name)->help +=
      fmt::format(" (default: {}, rising to {} for a text of under {} million tokens)", rule.usual,
                  kMostEpochsMultiple * rule.usual, rule.enough_tokens / 1'000'000);
  return flags;
}

// Vectors need some number of steps to leave their random start, however small the text, but each
// further pass over the same text teaches less. So the epochs rise with the square root of the
// shortfall, and a smaller text still takes less time than a larger one.
void resolve_text_vector_defaults(VectorOptions& options, const Corpus& corpus,
                                  const ModelFile* init, EpochRule rule) {
  if (!options.subsample) options.subsample = default_subsample(corpus, 1e-4);
  if (options.epochs != VectorOptions::kEpochsBySize) return;
  const double tokens =
      static_cast<double>(corpus.tokens()) + (init != nullptr ? tokens_behind(*init) : 0);
  const double multiple =
      std::sqrt(static_cast<double>(rule.enough_tokens) / std::max(tokens, 1.0));
  options.epochs = std::lround(static_cast<double>(rule.usual) *
                               std::clamp<double>(multiple, 1, kMostEpochsMultiple));
}

// Imported vectors have no counts. A large text has a hundred tokens or more for each of its words.
double tokens_behind(const ModelFile& model) {
  const auto counts = model.words().counts().all();
  const std::uint64_t counted = std::reduce(counts.begin(), counts.end());
  return static_cast<double>(counted > 0 ? counted : 100 * counts.size());
}

void resolve_vector_defaults(VectorOptions& options, const ModelFile* init, std::int64_t dim,
                             Rates rates) {
  options.negative = options.negative.value_or(options.hierarchical ? 0 : 5);
  if (options.negative == 0 && !options.hierarchical) {
    fail<OptionError>("--negative 0 would train nothing; raise it, or add --hierarchical");
  }
  if (init != nullptr)
    inherit_option(advice("--dim"), options.dim, vector_table(*init).width(), *init);
  options.dim = options.dim.value_or(dim);
  options.optimizer = options.optimizer.value_or(Optimizer::kSgd);
  options.rate = options.rate.value_or(options.optimizer == Optimizer::kAdagrad ? rates.adagrad
                                       : options.hierarchical                   ? rates.hierarchical
                                                                                : rates.sgd);
}

double default_subsample(const Corpus& corpus, double usual) {
  const double total = std::accumulate(corpus.frequencies.begin(), corpus.frequencies.end(), 0.0);
  return std::clamp(100 / total, usual, 1.0);
}

void check_init(const ModelFile* init, bool keys_are_documents) {
  if (init == nullptr || init->keys_are_documents() == keys_are_documents) return;
  fail<OptionError>("--init {} is a model of {}, which cannot be trained into {}", init->name(),
                    printable(init->kind()), keys_are_documents ? "one of docs" : "another kind");
}

void VectorKind::prepare_options(ModelOptions& options) const {
  if (options_as<VectorOptions>(options)->epochs == VectorOptions::kEpochsBySize &&
      options_as<TextOptions>(options) == nullptr)
    fail<OptionError>("only words and documents can leave --epochs to the size of the input");
}

void VectorKind::check_run(const ModelOptions& options, const RunOptions& /*run*/,
                           const Resources& resources) const {
  if (resources.placement == Placement::kColumns &&
      options_as<const VectorOptions>(options)->sampling == Sampling::kLocal)
    fail<OptionError>(
        "--sampling local cannot use --placement columns, where all ranks draw alike");
}

std::unique_ptr<Trainer> VectorKind::make_trainer(const ModelOptions& options,
                                                  const TrainerRequest& request) const {
  const Corpus& corpus = request.corpus;
  ModelSpec spec = describe(options, corpus, request.resources.group);
  extend(spec, options, request);
  // The output rows of post-processed words fit their vectors only with the centre put back.
  if (request.init != nullptr)
    spec.tables[kInputTable].tensors[0].added_to_init = stored_centre(*request.init);

  const std::size_t dim = options_as<const VectorOptions>(options)->dim.value();
  Footprint footprint = {table_bytes(spec), advice("lower --dim from {}", dim)};
  if (!corpus.held_out.empty())
    footprint.bytes += corpus.vocabulary.size() * dim * sizeof(float) + held_out_bytes(corpus, dim);
  if (key_rules(options).min_count)
    footprint.remedy += advice(", keep fewer than {} keys with --min-count or --max-vocab",
                               corpus.vocabulary.size());
  if (spec.hyper.adagrad) footprint.remedy += advice(", halve it with --optimizer sgd");
  request.reserve_memory(footprint);

  auto trainer = std::make_unique<VectorTrainer>(corpus, std::move(spec), request.resources);
  if (request.checkpoint != nullptr) trainer->restore(*request.checkpoint);
  if (request.init != nullptr) {
    trainer->warm_start(*request.init, request.monitor);
    warn_of_init(options, *request.init, request.monitor);
    if (!corpus.held_out.empty() && !holds_out_only_new_rows(options))
      warn(request.monitor,
           "the held-out scores are too high if the --init model has seen those rows");
  }
  return trainer;
}

Account VectorKind::predict(const ModelFile& model, const std::vector<Path>& inputs,
                            const Path& output, const PredictOptions& options,
                            const Monitor& monitor) const {
  return write_key_predictions(model, inputs, output, options, monitor);
}

void VectorKind::warn_of_init(ModelOptions options, const ModelFile& init,
                              const Monitor& monitor) const {
  const OptionList own = flags(options);
  const auto method = std::ranges::find(own, "method", &Option::name);
  const Json before = init.section("options");
  if (before.contains("method") && (method == own.end() || before["method"] != method->get()))
    warn(monitor, "{} was trained with another --method", init.name());

  if (key_rules(options).tokenizer != Tokenizer::kWords || init.tokenizer() == Tokenizer::kWords)
    return;
  for (std::size_t id = 0; id < init.size(); ++id) {
    if (normalized_word(init.key(id), kTokenizerVersion) == init.key(id)) continue;
    warn(monitor,
         "keys such as {} will not be trained, since the text is case-folded; see --tokenizer "
         "whitespace",
         excerpt(init.key(id)));
    break;
  }
}

}  // namespace firth
