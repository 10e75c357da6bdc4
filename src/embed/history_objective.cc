#include "embed/history_objective.h"

#include <bit>
#include <numeric>

namespace firth {
namespace {

constexpr float kAgeGain = 0.4F;

// The share of an item's events that an epoch has.
double share_trained(double per_epoch, double total) { return total > 0 ? per_epoch / total : 1; }

// An item is a negative as much less often under --init as it is a target.
std::vector<double> history_noise(const BasketExamples& examples, const Hyperparameters& hyper) {
  const std::span<const double> totals = examples.totals();
  std::vector<double> weights(totals.size(), -std::numeric_limits<double>::infinity());
  for (std::size_t item = 0; item < totals.size(); ++item) {
    if (totals[item] == 0) continue;
    weights[item] = HistoryObjective::log_popularity(totals[item], hyper) +
                    std::log(share_trained(examples.totals_per_epoch()[item], totals[item]));
  }
  const double largest = std::ranges::max(weights);  // In logarithms no power overflows.
  for (double& weight : weights) weight = std::exp(weight - largest);
  return weights;
}

// Numbers distinct rows in order of arrival, and appends them to a list.
class RowNumbers {
 public:
  explicit RowNumbers(std::vector<Id>& rows) : rows_(rows) {}

  // Forgets all rows, and makes room for this many. Numbers count from `first` in the list.
  void reset(std::size_t room, std::size_t first) {
    cells_.assign(std::bit_ceil(2 * room + 1), {kEndOfRecord, 0});
    first_ = first;
  }

  std::uint32_t number(Id row) {
    std::size_t at = row * 0x9E3779B97F4A7C15 >> 32;
    while (cells_[at &= cells_.size() - 1].first != row && cells_[at].first != kEndOfRecord) ++at;
    if (cells_[at].first == kEndOfRecord) {
      cells_[at] = {row, static_cast<std::uint32_t>(rows_.size() - first_)};
      rows_.push_back(row);
    }
    return cells_[at].second;
  }

 private:
  std::vector<Id>& rows_;
  std::size_t first_ = 0;
  std::vector<std::pair<Id, std::uint32_t>> cells_;
};

}  // namespace

// A model keeps no sums of AdaGrad's, so under --init they start again from zero. Had they gone on,
// a row's steps would be smaller by the root of the share of its events that this run sees.
HistoryObjective::HistoryObjective(const BasketExamples& examples, const AttributeLists& lists,
                                   std::size_t attributes, const Hyperparameters& hyper,
                                   const Group& group)
    : hyper_(hyper),
      lists_(lists),
      items_(examples.totals().size()),
      noise_(group, history_noise(examples, hyper), hyper.sampling) {
  std::vector<double> totals(examples.totals().begin(), examples.totals().end());
  std::vector<double> seen(examples.totals_per_epoch().begin(), examples.totals_per_epoch().end());
  const double overall = share_trained(std::reduce(seen.begin(), seen.end()),
                                       std::reduce(totals.begin(), totals.end()));
  totals.resize(items_ + attributes);
  seen.resize(items_ + attributes);
  for (std::size_t item = 0; item < lists.size(); ++item) {
    for (const Id attribute : lists[item]) {
      totals[items_ + attribute] += totals[item];
      seen[items_ + attribute] += seen[item];
    }
  }
  for (std::size_t row = 0; row < totals.size(); ++row)
    gains_.push_back(static_cast<float>(std::sqrt(share_trained(seen[row], totals[row]))));

  // The newest age of each kind of bag stays at 1. Otherwise all would grow, to fit the noise.
  age_gains_.assign(kAges, kAgeGain * static_cast<float>(std::sqrt(overall)));
  age_gains_[kLastBasketAge] = age_gains_[kOpenBasketAge] = 0;
}

void HistoryObjective::choose_outputs(ExampleBatch& batch, Random& random) const {
  HistoryExamples& all = batch.histories;
  const std::size_t minibatches = divide_up(all.size(), kHistoryMinibatch);
  all.negatives.resize(minibatches * hyper_.negative);
  noise_.draw(all.negatives, random.next(), hyper_.negative);
  all.kept.resize(all.size() * divide_up(hyper_.dim, 16));
  for (std::uint16_t& bits : all.kept) bits = static_cast<std::uint16_t>(random.next());
  all.predictions = all.targets.size() + all.size() * hyper_.negative;

  std::vector<Id>& rows = batch.inputs;
  rows.clear();
  all.links.clear();
  all.minibatches.resize(1);
  RowNumbers numbers(rows);
  for (std::size_t i = 0; i < minibatches; ++i) {
    const auto begin = all.examples[i * kHistoryMinibatch];
    const auto end = all.examples[std::min(all.size(), (i + 1) * kHistoryMinibatch)];
    const auto members = std::span(all.members).subspan(begin.members, end.members - begin.members);
    const auto targets = std::span(all.targets).subspan(begin.targets, end.targets - begin.targets);
    const auto negatives = std::span(all.negatives).subspan(i * hyper_.negative, hyper_.negative);
    const std::size_t first = rows.size();
    numbers.reset(members.size() + targets.size() + negatives.size(), first);
    for (auto& member : members) member.row = numbers.number(member.row);
    for (auto& target : targets) target.row = numbers.number(target.row);
    for (std::uint32_t& negative : negatives) negative = numbers.number(negative);

    const std::size_t items = lists_.size() == 0 ? 0 : rows.size() - first;
    std::size_t links = 0;
    for (std::size_t item = 0; item < items; ++item) links += lists_[rows[first + item]].size();
    numbers.reset(std::min(links, gains_.size() - items_), first);
    for (std::uint32_t item = 0; item < items; ++item) {
      const std::span<const Id> list = lists_[rows[first + item]];
      const float weight = attribute_weight(list.size());
      for (const Id attribute : list)
        all.links.push_back({item, numbers.number(items_ + attribute), weight});
    }
    all.minibatches.push_back(
        {static_cast<std::uint32_t>(rows.size()), static_cast<std::uint32_t>(all.links.size())});
  }
  all.gains.resize(rows.size());
  std::ranges::transform(rows, all.gains.begin(), [this](Id row) { return gains_[row]; });
  batch.outputs.resize(kAges);
  std::iota(batch.outputs.begin(), batch.outputs.end(), 0);
}

double HistoryObjective::train(const ExampleBatch& batch, std::span<const LeasedRows> tables,
                               Workspace& workspace) const {
  return train_histories({workspace.dim, batch.histories, tables[kInputTable].rows,
                          tables[kInputTable].slots, tables[kOutputTable].rows,
                          tables[kOutputTable].slots, age_gains_, static_cast<float>(hyper_.rate)},
                         workspace.scratch);
}

}  // namespace firth
