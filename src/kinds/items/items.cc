// Item embeddings, by one of two methods. With `history`, a user's weighted past predicts the next
// basket. `skipgram` is item2vec (Barkan and Koenigstein, 2016): skip-gram on each user's events.

#include <numeric>

#include "embed/examples/text_examples.h"
#include "kinds/items/history_corpus.h"
#include "kinds/items/history_spec.h"
#include "kinds/items/item_corpus.h"
#include "kinds/items/item_inferrer.h"
#include "kinds/items/item_lists.h"
#include "kinds/items/item_method.h"
#include "kinds/items/list_scores.h"
#include "kinds/vector_kind.h"
#include "options/event_options.h"
#include "options/interval.h"

namespace firth {
namespace {

constexpr Rates kItemRates = {0.025, 0.025, 0.1};
constexpr double kHistoryRate = 0.15;
constexpr std::int64_t kHistoryNegatives = 128;

// Also takes "all".
Option whole_window_option(Option window, std::int64_t& field) {
  window.type = Option::Type::kText;
  window.placeholder = "N|all";
  window.help += "; all spans the whole sequence";
  window.get = [&field, get = window.get] {
    return field == ItemOptions::kWholeSequence ? "all" : get();
  };
  window.set = [&field, set = window.set](std::string_view text) {
    if (std::ranges::equal(text, std::string_view("all"), {}, [](char c) { return c | ' '; })) {
      field = ItemOptions::kWholeSequence;
    } else {
      set(text);
    }
  };
  return window;
}

// The radius that spans the longest sequence of any rank, up to the limit.
std::size_t whole_sequence_radius(const EncodedText& text, const Group& group) {
  // A sequence may begin on the rank before this one.
  std::vector<Id> earlier;
  text.read(text.own().first - std::min<std::uint64_t>(text.own().first, kMaxWindow),
            text.own().first, earlier);
  std::size_t length = 0;
  std::size_t longest = 2;
  const auto measure = [&](std::span<Id> ids) {
    for (const Id id : ids)
      longest = std::max(longest, length = id == kEndOfRecord ? 0 : length + 1);
  };
  measure(earlier);
  text.for_each_piece(measure);
  return std::min<std::size_t>(std::ranges::max(Communicator(group).all_gather(longest)) - 1,
                               kMaxWindow);
}

bool has_history(const ModelOptions& options) {
  return std::get<ItemOptions>(options).method == ItemMethod::kHistory;
}

SharedItemData item_data_of(const TrainerRequest& request) {
  if (request.checkpoint == nullptr) return std::any_cast<SharedItemData>(request.corpus.of_kind);
  const ModelFile& checkpoint = *request.checkpoint;
  ItemData data = {.names = KeyNames(checkpoint), .attributes = KeyAttributes(checkpoint)};
  if (StoredLog::is_in(checkpoint)) {
    const StoredLog log(checkpoint);
    data.log = log.to_resume();
    data.rare = log.rare_items().vocabulary();
  }
  return std::make_shared<const ItemData>(std::move(data));
}

class ItemsKind final : public VectorKind {
 public:
  ItemsKind()
      : VectorKind({.name = "items",
                    .defaults = ItemOptions(),
                    .input = InputType::kEvents,
                    .keys = KeyType::kIds,
                    .summary = "Learn item vectors and recommendations from what users did",
                    .example = "firth train items events.csv -o items.firth --hold-out",
                    .input_help = "A table of user, item and time",
                    .title = "Item vectors",
                    .key_noun = "items"}) {}

  OptionList flags(ModelOptions& any) const override {
    auto& options = std::get<ItemOptions>(any);
    const OptionList first = {
        choice("method", options.method, {"history", "skipgram"},
               "history predicts each basket from the user's earlier ones; skipgram is item2vec "
               "(default: skipgram if one of its own options is given, else history)"),
        encoding_option(options.encoding)};
    const OptionList own = {
        option("name-column", options.name_column, "NAME",
               "Show this column, of the events or the attributes, beside the items' ids"),
        option("attributes", options.attributes, "FILE",
               "A table of items with their categories, brands or titles"),
        option("gap", options.gap, "TIME",
               "For skipgram: start a new sequence after a longer pause than this, such as 30m "
               "(default: never)"),
        option("min-count", options.min_count, {0}, "Drop items that occur fewer times"),
        option("max-vocab", options.max_vocab, {1},
               "Keep only this many of the most frequent items"),
        option("hold-out", options.hold_out,
               "Train without each user's last basket, and report how well the model predicts it"),
    };
    OptionList vectors =
        vector_options(options, "64", "0.001, or 100 / events if that is more", "adagrad");
    Option& window = *std::ranges::find(vectors, "window", &Option::name);
    window = whole_window_option(window, options.window);
    std::ranges::find(vectors, "negative", &Option::name)->help = fmt::format(
        "Negative samples per example (default: {} for history; for skipgram 5, or 0 with "
        "--hierarchical)",
        kHistoryNegatives);
    note_skipgram_flags(vectors, options);
    return first + event_column_options(options) + own +
           table_options(options.separator, options.header, options.quoting) + vectors +
           start_options(options);
  }

  void suit_run(ModelOptions& any, const RunOptions& run, const Monitor& monitor) const override {
    auto& options = std::get<ItemOptions>(any);
    if (!options.method && (run.device == Device::kCuda || run.placement == Placement::kColumns))
      options.method = ItemMethod::kSkipgram;
    warn_if_tuning_chooses_method(options, monitor);
    if (!options.attributes.empty()) {
      for (const Path& output : {run.output, run.checkpoint})
        check_distinct(output, options.attributes);
    }
  }

  void resolve_defaults(ModelOptions& any, const ModelFile* init) const override {
    auto& options = std::get<ItemOptions>(any);
    check_init(init);
    resolve_item_method(options, init);
    options.optimizer = options.optimizer.value_or(Optimizer::kAdagrad);
    if (options.method == ItemMethod::kHistory) {
      options.negative = options.negative.value_or(kHistoryNegatives);
      options.rate = options.rate.value_or(kHistoryRate);
      options.subsample = 0;
    }
    resolve_vector_defaults(options, init, 64, kItemRates);
  }

  void check_run(const ModelOptions& any, const RunOptions& run,
                 const Resources& resources) const override {
    VectorKind::check_run(any, run, resources);
    if (has_history(any) && resources.placement == Placement::kColumns)
      fail<OptionError>("--method history cannot use --placement columns");
    if (has_history(any) && run.device == Device::kCuda)
      fail<OptionError>("--device cuda cannot train --method history; use --device cpu");
  }

  TextOptions key_rules(const ModelOptions& any) const override {
    const auto& options = std::get<ItemOptions>(any);
    return {.min_count = options.min_count, .max_vocab = options.max_vocab};
  }

  Corpus read(ModelOptions& any, const ReadRequest& request) const override {
    auto& options = std::get<ItemOptions>(any);
    if (has_history(any)) return read_histories(options, request);
    const double gap = parse_interval("gap", options.gap, false).seconds;
    Corpus corpus =
        read_items(request.inputs, options, gap, request.filter, request.context, request.init);
    if (!options.subsample) options.subsample = default_subsample(corpus, 1e-3);
    const auto sum = [](const auto& counts) { return std::reduce(counts.begin(), counts.end()); };
    if (request.init != nullptr && request.init->kind() == info.name &&
        4 * sum(corpus.frequencies) < sum(corpus.vocabulary.counts)) {
      warn(request.context.monitor,
           "skip-gram learns only these few events, and forgets older ones; for updates, train "
           "the first model with --method history");
    }
    return corpus;
  }

  ModelSpec describe(const ModelOptions& any, const Corpus& corpus,
                     const Group& group) const override {
    const auto& options = std::get<ItemOptions>(any);
    Hyperparameters hyper(options, options);
    if (has_history(any)) return {.hyper = hyper, .keys = &corpus.vocabulary};
    hyper.full_radius = options.window == ItemOptions::kWholeSequence;
    if (hyper.full_radius) hyper.window = whole_sequence_radius(corpus.text, group);
    // Fetching negatives is most of a small step, so short sequences share them as a window does.
    hyper.negatives_shared_by = 6;
    ModelSpec spec = word2vec_spec(corpus, hyper, group);
    spec.examples = std::make_unique<TextExamples>(corpus, hyper);
    spec.why_untrained =
        advice("items never met another in a sequence, or --subsample removed them");
    spec.why_nothing =
        advice("no sequence has two kept items; see --user-column, --gap and --min-count");
    return spec;
  }

  void extend(ModelSpec& spec, const ModelOptions& any,
              const TrainerRequest& request) const override {
    const SharedItemData data = item_data_of(request);
    if (has_history(any)) {
      describe_history(spec, data, request.resources.group, request.resources.threads);
      return;
    }
    spec.add_tensors = [data](ModelDraft& draft, const OpenTensor&) {
      data->names.add_tensors(draft);
    };
    if (!request.corpus.held_out.empty() && request.corpus.held_out[0] == kEndOfRecord)
      spec.add_state = [](ModelDraft& draft) { draft.require_version(2); };
  }

  std::map<std::string, double> score_held_out(const ModelFile& model, const Corpus& corpus,
                                               std::size_t threads) const override {
    return score_held_out_items(model, corpus.held_out, threads);
  }

  std::unique_ptr<Inferrer> make_inferrer(const ModelFile& model,
                                          const InferOptions& options) const override {
    return make_item_inferrer(model, options);
  }

  Account recommend(const RecommendRequest& request, const TakeList& take) const override {
    return list_items(request, take);
  }

  std::map<std::string, double> score_events(const RecommendRequest& request) const override {
    return score_later_events(request);
  }
};

}  // namespace

const Kind& kind_for(const ItemOptions& /*options*/) {
  static const ItemsKind kKind;
  return kKind;
}

}  // namespace firth
