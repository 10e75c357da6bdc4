#include "embed/examples/baskets.h"

#include <array>
#include <cmath>
#include <numbers>

namespace firth {
namespace {

// Training samples about this many of a long history's items.
constexpr float kSampledItems = 32;

}  // namespace

Range Baskets::add_user(std::span<const UserEvent> events, std::size_t known) {
  const std::size_t first = size();
  for (std::size_t i = 0; i < events.size(); ++i) {
    const UserEvent& event = events[i];
    if (event.item < known) {
      if (event.weight != 1 || !weights_.empty()) {
        weights_.resize(items_.size(), 1);
        weights_.push_back(std::log1p(event.weight) * std::numbers::log2e_v<float>);
      }
      items_.push_back(event.item);
    }
    const bool ends_basket = i + 1 == events.size() || events[i + 1].time != event.time;
    if (ends_basket && items_.size() > starts_.back()) starts_.push_back(items_.size());
  }
  return {first, size()};
}

// Before training has adjusted it, a basket's weight is one over its age, and its items share that
// by the root of their number. The bag is their weighted mean times the root of their effective
// number, so that more evidence gives firmer scores; but of no more than a sample holds.
void Baskets::add_bag(Range earlier, Picks open, Random* random,
                      std::vector<HistoryExamples::Member>& bag) const {
  struct Span {
    Picks picks;
    float weight;  // Of each item.
  };
  std::array<Span, kSpans + 1> spans;
  std::size_t count = 0;
  const bool has_open = open.count > 0;
  if (has_open) spans[count++] = {open, 1 / std::sqrt(static_cast<float>(open.count))};
  for (std::size_t near = 0, far = 1; near < earlier.size() && far < 1U << kSpans;
       near = far, far *= 2) {
    const std::size_t oldest = std::min(far, earlier.size());
    const std::uint32_t first = starts_[earlier.last - oldest];
    const std::uint32_t size = starts_[earlier.last - near] - first;
    spans[count++] = {{first, size, size},
                      std::sqrt(static_cast<float>(oldest - near) / static_cast<float>(size)) * 2 /
                          static_cast<float>(near + 1 + far)};
  }
  if (count == 0) return;
  float sum = 0;
  float squares = 0;
  for (const auto& [picks, weight] : std::span(spans).first(count)) {
    sum += weight * static_cast<float>(picks.count);
    squares += weight * weight * static_cast<float>(picks.count);
  }
  const float scale = 1 / std::sqrt(squares + sum * sum / kSampledItems);

  // Systematic sampling, in proportion to the weights.
  const std::size_t start = bag.size();
  float owed = random == nullptr ? 0 : random->uniform();
  for (std::uint32_t i = 0; i < count; ++i) {
    auto [picks, weight] = spans[i];
    if (const float chance = kSampledItems * weight / sum; random != nullptr && chance < 1) {
      owed += chance * static_cast<float>(picks.count);
      picks.count = std::min(picks.count, static_cast<std::uint32_t>(owed));
      owed -= static_cast<float>(picks.count);
      weight /= chance;
      if (picks.count > 0 && (!has_open || i > 0)) {
        picks.next = random->below(picks.size);
        picks.stride = picks.size / picks.count;
      }
    }
    const auto age = static_cast<std::uint32_t>(i + (has_open ? kOpenBasketAge : kLastBasketAge));
    for (std::uint32_t left = picks.count; left > 0; --left)
      bag.push_back({picks.take(), weight * scale, age});
  }

  // So far each member has named its event. The events' weights only shift the bag's among them.
  const auto members = std::span(bag).subspan(start);
  float plain = 0;
  float weighted = 0;
  for (std::size_t i = 0; i < members.size() && !weights_.empty(); ++i) {
    plain += members[i].weight;
    weighted += members[i].weight *= weights_[members[i].row];
  }
  const float correction = std::isnormal(weighted) ? plain / weighted : 1;
  for (HistoryExamples::Member& member : members) {
    member.row = items_[member.row];
    member.weight *= correction;
  }
}

}  // namespace firth
