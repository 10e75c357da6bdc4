#include "kinds/items/history_spec.h"

#include <numeric>

#include "embed/history_objective.h"
#include "kinds/items/trends.h"
#include "model/vector_tables.h"

namespace firth {
namespace {

// With attributes, the items' own rows have this name, and `vectors` are the sums.
const std::string kItemRowsTensor = "item_rows";
// Rare items stay near their start, which is therefore small.
constexpr float kItemSpread = 0.2F;

// The --init model's rows keep their numbers.
TensorSpec numbered_rows(const std::string& name, std::size_t rows) {
  const auto match = [name, rows](const ModelFile& init, const Monitor&) {
    std::vector<Id> same(init.view<float>(name).rows());
    if (same.size() > rows) init.fail_damaged("its tensor '" + name + "' has the wrong shape");
    std::iota(same.begin(), same.end(), 0);
    return std::optional(same);
  };
  return {.name = name, .rows = rows, .match_rows = match};
}

// An item without an example is taken to be at the upper quartile, since its attributes alone give
// it lower scores than it deserves. An item is offered only to those who have not had it, and the
// fewer they are, the more each must have wanted it.
std::vector<float> item_biases(const BasketExamples& examples, const EventLog& log,
                               const Hyperparameters& hyper, std::size_t threads) {
  constexpr double kMostReach = 0.9;
  const std::span<const double> totals = examples.totals();
  std::vector<double> met;
  std::ranges::remove_copy(totals, std::back_inserter(met), 0.0);
  const auto quartile = met.begin() + std::ssize(met) * 3 / 4;
  std::ranges::nth_element(met, quartile);
  std::vector<float> biases = item_trends(log, totals.size(), threads);
  for (std::size_t item = 0; item < totals.size(); ++item) {
    biases[item] += static_cast<float>(
        HistoryObjective::log_popularity(totals[item] > 0 ? totals[item] : *quartile, hyper) -
        std::log1p(-std::min(kMostReach, examples.reach(item))));
  }
  return biases;
}

// 1 for each item that has an example, or shares an attribute with one that has.
std::vector<std::uint8_t> items_with_vectors(std::span<const double> totals,
                                             const KeyAttributes& attributes) {
  std::vector<std::uint8_t> flags(totals.size());
  std::ranges::transform(totals, flags.begin(), [](double total) { return total > 0; });
  const AttributeLists& lists = attributes.lists;
  std::vector<bool> learned(attributes.keys.size());
  for (std::size_t item = 0; item < lists.size(); ++item) {
    for (const Id attribute : lists[item])
      learned[attribute] = learned[attribute] || flags[item] != 0;
  }
  for (std::size_t item = 0; item < lists.size(); ++item) {
    if (std::ranges::any_of(lists[item], [&](Id attribute) { return learned[attribute]; }))
      flags[item] = 1;
  }
  return flags;
}

// The own row of an item without an example is still random, and is left out.
Tensor summed_vectors(const TensorReader& own, const TensorReader& shared,
                      const KeyAttributes& attributes, std::span<const double> totals,
                      std::size_t dim) {
  const auto stream = [=, &attributes](const Sink& sink) {
    std::vector<float> rows;
    for (std::size_t piece = 0; rows.size() < attributes.keys.size() * dim; ++piece)
      std::ranges::copy(shared.read(piece), std::back_inserter(rows));
    for (std::size_t piece = 0, item = 0; item < totals.size(); ++piece) {
      std::vector<float> sums = own.read(piece);
      for (std::size_t at = 0; at < sums.size(); at += dim, ++item) {
        const auto sum = std::span(sums).subspan(at, dim);
        if (totals[item] == 0 && !attributes.lists[item].empty()) std::ranges::fill(sum, 0);
        add_attribute_rows(attributes.lists[item], rows, sum);
      }
      sink(bytes_of(std::span(sums)));
    }
  };
  return streamed_tensor<float>(kVectorsTensor, {totals.size(), dim}, stream);
}

}  // namespace

void describe_history(ModelSpec& spec, const SharedItemData& data, const Group& group,
                      std::size_t threads) {
  const Hyperparameters& hyper = spec.hyper;
  const std::size_t items = spec.keys->size();
  const std::size_t attributes = data->attributes.keys.size();
  auto examples = std::make_unique<BasketExamples>(data->log.events, data->log.offsets, items,
                                                   hyper.seed, group);
  if (examples->blocks() == 0) {
    fail<DataError>(
        "nothing was trained: no sequence has two kept items; see --user-column and --min-count");
  }
  const std::span<const double> totals = examples->totals();
  const TensorSpec own = {.name = attributes > 0 ? kItemRowsTensor : kVectorsTensor,
                          .rows = items,
                          .spread = kItemSpread / std::sqrt(static_cast<float>(hyper.dim)),
                          .keys = spec.keys,
                          .or_else_from = kVectorsTensor};
  spec.tables = {{{own, numbered_rows(kAttributeRowsTensor, attributes)}},
                 {{numbered_rows(kAgesTensor, kAges)}}};
  spec.objective = std::make_unique<HistoryObjective>(*examples, data->attributes.lists, attributes,
                                                      hyper, group);
  const std::array repeat_share = {static_cast<float>(examples->repeat_share())};
  const std::vector<float> biases = item_biases(*examples, data->log, hyper, threads);
  spec.examples = std::move(examples);
  spec.trained = items_with_vectors(totals, data->attributes);
  spec.why_untrained = "items never met another in a user's events";

  spec.add_tensors = [data, totals, repeat_share, dim = hyper.dim, biases](ModelDraft& draft,
                                                                           const OpenTensor& open) {
    draft.require_version(2);
    data->names.add_tensors(draft);
    data->log.add_tensors(draft, false);
    data->attributes.add_tensors(draft);
    std::ranges::move(key_tensors(data->rare, kRareItemsPrefix), std::back_inserter(draft.tensors));
    draft.tensors.push_back(tensor_of(kBiasesTensor, std::span(biases)));
    draft.tensors.push_back(tensor_of<float>(kRepeatShareTensor, repeat_share));
    if (data->attributes.keys.size() == 0) return;
    const TensorReader rows = open(kItemRowsTensor);
    draft.tensors.push_back(
        summed_vectors(rows, open(kAttributeRowsTensor), data->attributes, totals, dim));
    draft.tensors.push_back(tensor_of(flags_name(kVectorsTensor), rows.trained));
  };
  spec.add_state = [data](ModelDraft& draft) { data->log.add_tensors(draft, true); };
}

}  // namespace firth
