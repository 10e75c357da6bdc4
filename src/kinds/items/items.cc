// Item embeddings by item2vec (Barkan and Koenigstein, 2016): skip-gram on each user's events.

#include "embed/examples/text_examples.h"
#include "kinds/items/item_corpus.h"
#include "kinds/items/next_item_scores.h"
#include "kinds/vector_kind.h"
#include "options/interval.h"

namespace firth {
namespace {

constexpr Rates kItemRates = {0.025, 0.025, 0.1};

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

class ItemsKind final : public VectorKind {
 public:
  ItemsKind()
      : VectorKind({.name = "items",
                    .defaults = ItemOptions(),
                    .input = InputType::kEvents,
                    .keys = KeyType::kIds,
                    .summary = "Learn item vectors from what users did",
                    .example = "firth train items events.csv -o items.firth --gap 30m --hold-out",
                    .input_help = "A table of user, item and time",
                    .title = "Item vectors",
                    .key_noun = "items"}) {}

  OptionList flags(ModelOptions& any) const override {
    auto& options = std::get<ItemOptions>(any);
    const OptionList own = {
        encoding_option(options.encoding),
        option(
            "user-column", options.user_column, "NAME",
            "The column of users or baskets; a number, from 1, if there is no header (default: a "
            "usual name, such as user_id)"),
        option("item-column", options.item_column, "NAME", "The column of items, likewise"),
        option("time-column", options.time_column, "NAME", "The column of times, likewise"),
        option("time-format", options.time_format, "FORMAT",
               "How times are written: as for strptime, such as %d.%m.%Y %H:%M; or the unit of "
               "numbers, s, ms, us or ns (default: any usual format)"),
        choice(
            "date-order", options.date_order, {"dmy", "mdy"},
            "Whether 01/02/2024 has its day or its month first (default: as the other dates show)"),
        option("gap", options.gap, "TIME",
               "Start a new sequence after a longer pause than this, such as 30m (default: never)"),
        option("min-count", options.min_count, {0}, "Drop items that occur fewer times"),
        option("max-vocab", options.max_vocab, {1},
               "Keep only this many of the most frequent items"),
        option("hold-out", options.hold_out,
               "Train without each user's last event, and report how well the vectors predict it"),
    };
    OptionList vectors =
        vector_options(options, "64", "0.001, or 100 / events if that is more", "adagrad");
    Option& window = *std::ranges::find(vectors, "window", &Option::name);
    window = whole_window_option(window, options.window);
    return own + table_options(options.separator, options.header, options.quoting) + vectors +
           start_options(options);
  }

  void resolve_defaults(ModelOptions& any, const ModelFile* init) const override {
    auto& options = std::get<ItemOptions>(any);
    check_init(init);
    options.optimizer = options.optimizer.value_or(Optimizer::kAdagrad);
    resolve_vector_defaults(options, init, 64, kItemRates);
  }

  TextOptions key_rules(const ModelOptions& any) const override {
    const auto& options = std::get<ItemOptions>(any);
    return {.min_count = options.min_count, .max_vocab = options.max_vocab};
  }

  Corpus read(ModelOptions& any, const ReadRequest& request) const override {
    auto& options = std::get<ItemOptions>(any);
    const double gap = parse_interval("gap", options.gap, false).seconds;
    Corpus corpus = read_items(request.inputs, options, gap, request.filter, request.context);
    if (!options.subsample) options.subsample = default_subsample(corpus, 1e-3);
    return corpus;
  }

  ModelSpec describe(const ModelOptions& any, const Corpus& corpus,
                     const Group& group) const override {
    const auto& options = std::get<ItemOptions>(any);
    Hyperparameters hyper(options, options);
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

  std::map<std::string, double> score_held_out(const ModelFile& model, const Corpus& corpus,
                                               std::size_t threads) const override {
    return score_next_items(model, corpus, threads);
  }
};

}  // namespace

const Kind& kind_for(const ItemOptions& /*options*/) {
  static const ItemsKind kKind;
  return kKind;
}

}  // namespace firth
