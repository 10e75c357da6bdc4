#include "embed/examples/basket_examples.h"

#include <cmath>
#include <numeric>
#include <utility>

namespace firth {
namespace {

// Checkpoints depend on the first three.
constexpr std::size_t kExamplesPerBlock = 8 * kHistoryMinibatch;
constexpr std::uint32_t kMostTargets = 8;
// Under --init an epoch replays this many old examples for each fresh one, so none is forgotten.
constexpr std::size_t kReplaysPerExample = 3;
// What a user has had before is easy to foretell without vectors, and so counts for less.
constexpr float kRepeatWeight = 0.3F;
// Each item of a large basket says less: its weight is the basket's size to this power.
constexpr float kSizePower = -0.3F;
constexpr std::uint32_t kReplay = 0xFFFFFFFF;

// The targets of one example share its bag and its negatives' scores, which is most of its cost.
std::uint32_t targets_per_example(std::uint32_t basket_size) {
  return std::min(kMostTargets,
                  static_cast<std::uint32_t>(std::sqrt(static_cast<float>(basket_size))));
}

}  // namespace

BasketExamples::BasketExamples(std::span<const UserEvent> events,
                               std::span<const std::uint64_t> offsets, std::size_t items,
                               std::uint64_t seed, const Group& group)
    : totals_(items), totals_per_epoch_(items), takers_(items) {
  std::vector<std::uint32_t> last_met(items, kReplay);
  const auto is_known = [items](const UserEvent& event) { return event.item < items; };
  target_weights_.reserve(events.size());
  epoch_.reserve(events.size());
  baskets_.reserve(events.size());
  std::vector<UserEvent> known;
  for (std::size_t user = 0; user + 1 < offsets.size(); ++user) {
    known.clear();
    std::ranges::copy_if(events.subspan(offsets[user], offsets[user + 1] - offsets[user]),
                         std::back_inserter(known), is_known);
    add_user(known, last_met);
  }

  // With nothing new to learn, the old examples are trained further.
  const std::size_t fresh = epoch_.size();
  const std::size_t replays =
      fresh == 0 ? old_.size() : std::min(old_.size(), kReplaysPerExample * fresh);
  const double replayed = static_cast<double>(replays) / std::max<double>(1, old_.size());
  epoch_.resize(fresh + replays, {kReplay});
  Random(seed, Stream::kNodeOrder).shuffle(epoch_);

  // The targets' mean weight becomes 1, whatever the unit of the events' weights.
  const auto targets = static_cast<double>(target_weights_.size());
  const double scale = targets / std::max(1e-300, std::reduce(totals_.begin(), totals_.end()));
  for (float& weight : target_weights_) weight = static_cast<float>(weight * scale);
  for (std::size_t item = 0; item < items; ++item) {
    const double of_fresh = totals_per_epoch_[item];
    totals_per_epoch_[item] = scale * (of_fresh + replayed * (totals_[item] - of_fresh));
    totals_[item] *= scale;
  }
  tokens_ = std::llround(std::reduce(totals_per_epoch_.begin(), totals_per_epoch_.end()));
  blocks_ = divide_up(epoch_.size(), kExamplesPerBlock);
  own_ = even_part(blocks_, group.rank(), group.size());
}

// `last_met` has, for each item, the first basket of the last user who had it.
void BasketExamples::add_user(std::span<const UserEvent> known,
                              std::vector<std::uint32_t>& last_met) {
  // An item learns nothing from meeting only itself.
  if (std::ranges::adjacent_find(known, std::not_equal_to(), &UserEvent::item) == known.end())
    return;
  ++users_;
  const Range own = baskets_.add_user(known, totals_.size());
  const auto first = static_cast<std::uint32_t>(own.first);
  std::span<const UserEvent> rest = known;
  for (std::uint32_t basket = first; basket < own.last; ++basket) {
    const Baskets::Picks all = baskets_.all_of(basket);
    const bool fresh = std::ranges::any_of(rest.first(all.size), &UserEvent::fresh);
    rest = rest.subspan(all.size);
    const float by_size = all.size == 1 ? 1 : std::pow(static_cast<float>(all.size), kSizePower);
    for (std::size_t event = all.first; event < all.first + all.size; ++event) {
      const Id item = baskets_.item(event);
      const bool repeat = std::exchange(last_met[item], first) == first;
      const float weight = baskets_.weight(event) * by_size * (repeat ? kRepeatWeight : 1);
      takers_[item] += repeat ? 0 : 1;
      target_weights_.push_back(weight);
      totals_[item] += weight;
      if (fresh) totals_per_epoch_[item] += weight;
    }
    if (basket == first && all.size == 1) continue;
    std::vector<Example>& list = fresh ? epoch_ : old_;
    list.insert(list.end(), divide_up(all.size, targets_per_example(all.size)), {basket, first});
  }
}

double BasketExamples::repeat_share() const {
  return 1 - std::accumulate(takers_.begin(), takers_.end(), 0.0) /
                 static_cast<double>(target_weights_.size());
}

void BasketExamples::make_examples(ExampleBatch& batch, Random& random) const {
  const Range own = even_part(epoch_.size(), batch.task.block, blocks_);
  std::vector<Example> chosen(epoch_.begin() + own.first, epoch_.begin() + own.last);
  for (Example& example : chosen) {
    if (example.basket == kReplay) example = old_[random.below(old_.size())];
  }
  random.shuffle(chosen);

  HistoryExamples& examples = batch.histories;
  examples.members.clear();
  examples.targets.clear();
  examples.examples.resize(1);
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    const auto ahead = [&](std::size_t turns) {
      return chosen[std::min(i + turns, chosen.size() - 1)].basket;
    };
    baskets_.prefetch_start(ahead(2 * kRowsAhead));
    baskets_.prefetch_items(ahead(kRowsAhead));
    __builtin_prefetch(&target_weights_[baskets_.all_of(ahead(kRowsAhead)).first]);
    add_example(chosen[i], examples, random);
  }
}

// A random start and a stride without a factor of the size go through the basket in a random order.
void BasketExamples::add_example(Example example, HistoryExamples& examples, Random& random) const {
  Baskets::Picks picks = baskets_.all_of(example.basket);
  if (picks.size > 1) {
    picks.next = random.below(picks.size);
    picks.stride = 1 + random.below(picks.size - 1);
    while (std::gcd(picks.stride, picks.size) != 1) ++picks.stride;
  }
  const std::uint32_t targets = targets_per_example(picks.size);
  for (std::uint32_t i = 0; i < targets; ++i) {
    const std::uint32_t event = picks.take();
    examples.targets.push_back({baskets_.item(event), target_weights_[event]});
  }
  const bool is_open =
      picks.size > targets && (example.basket == example.first || random.below(2) == 0);
  picks.count = is_open ? 1 + random.below(picks.size - targets) : 0;
  baskets_.add_bag({example.first, example.basket}, picks, &random, examples.members);
  examples.examples.push_back({static_cast<std::uint32_t>(examples.members.size()),
                               static_cast<std::uint32_t>(examples.targets.size())});
}

}  // namespace firth
