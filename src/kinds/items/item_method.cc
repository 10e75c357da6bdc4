#include "kinds/items/item_method.h"

#include "kinds/items/event_log.h"

namespace firth {
namespace {

// Each of these two gives a flag that is set, and that only this method has; or null.
const char* history_flag(const ItemOptions& options) {
  if (!options.attributes.empty()) return "attributes";
  if (!options.basket_column.empty()) return "basket-column";
  return options.weight_column.empty() ? nullptr : "weight-column";
}

const char* skipgram_flag(const ItemOptions& options) {
  if (!options.gap.empty()) return "gap";
  if (options.window != ItemOptions().window) return "window";
  if (options.hierarchical) return "hierarchical";
  if (options.subsample > 0) return "subsample";
  return options.optimizer == Optimizer::kSgd ? "optimizer sgd" : nullptr;
}

// Both methods have these, but a value that suits one does not suit the other.
bool is_tuned(const ItemOptions& options) {
  const ItemOptions usual;
  return options.negative || options.rate || options.subsample || options.optimizer ||
         options.negative_power != usual.negative_power || options.sampling != usual.sampling;
}

ItemMethod default_item_method(const ItemOptions& options, const ModelFile* init) {
  if (history_flag(options) != nullptr) return ItemMethod::kHistory;
  if (skipgram_flag(options) != nullptr) return ItemMethod::kSkipgram;
  const bool skipgram = init == nullptr ? is_tuned(options) : !StoredLog::is_in(*init);
  return skipgram ? ItemMethod::kSkipgram : ItemMethod::kHistory;
}

}  // namespace

void note_skipgram_flags(OptionList& flags, ItemOptions& options) {
  std::ranges::find(flags, "window", &Option::name)->on_given = [&options] {
    options.method = options.method.value_or(ItemMethod::kSkipgram);
  };
}

void warn_if_tuning_chooses_method(const ItemOptions& options, const Monitor& monitor) {
  if (options.method || !options.init.empty() || skipgram_flag(options) != nullptr ||
      default_item_method(options, nullptr) == ItemMethod::kHistory)
    return;
  warn(monitor,
       "settings such as --rate and --negative choose --method skipgram; to tune the default "
       "method, add --method history");
}

void resolve_item_method(ItemOptions& options, const ModelFile* init) {
  options.method = options.method.value_or(default_item_method(options, init));
  const bool history = options.method == ItemMethod::kHistory;
  if (const char* const flag = history ? skipgram_flag(options) : history_flag(options)) {
    fail<OptionError>("{} is only for --method {}, and the other options are for {}",
                      MarkedMessage::of_wording(fmt::format("--{}", flag)).text,
                      history ? "skipgram" : "history", history ? "history" : "skipgram");
  }
  if (history && options.negative == 0)
    fail<OptionError>("--negative 0 would train nothing; raise it");
}

}  // namespace firth
