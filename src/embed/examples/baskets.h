// Users' events as baskets in order of time, and the weighted bag of items that stands for a user.
// Training and recommending both make that bag here, so that they cannot drift apart.
#pragma once

#include "base/id.h"
#include "base/random.h"
#include "base/range.h"
#include "kernels/history.h"

namespace firth {

// A user's events with one time are a basket.
struct UserEvent {
  double time;
  Id item;
  float weight = 1;   // As the table gave it.
  bool fresh = true;  // False if the --init model was trained on it.
};

// Earlier baskets fall into spans that double: the last, the one before, the 2 before those, the 4
// before those, and so on. Each span is an age, with a weight that training learns. Beside a basket
// that is being filled, which has an age of its own, the spans have other weights.
inline constexpr std::size_t kSpans = 12;
inline constexpr std::size_t kAges = 2 * kSpans + 1;
inline constexpr std::size_t kLastBasketAge = 0;
inline constexpr std::size_t kOpenBasketAge = kSpans;

class Baskets {
 public:
  // Some of a stretch of events: `count` of them, from `next` on, `stride` apart, wrapping around.
  struct Picks {
    std::uint32_t first = 0;
    std::uint32_t size = 0;
    std::uint32_t count = 0;
    std::uint32_t next = 0;
    std::uint32_t stride = 1;

    std::uint32_t take() {
      const std::uint32_t event = first + next;
      next += stride - (next + stride >= size ? size : 0);
      return event;
    }
  };

  void reserve(std::size_t events) {
    starts_.reserve(events + 1);
    items_.reserve(events);
  }
  // The events are in order of time. Those of items from `known` on are left out. Returns the
  // user's baskets.
  Range add_user(std::span<const UserEvent> events, std::size_t known);

  std::size_t size() const { return starts_.size() - 1; }
  Picks all_of(std::size_t basket) const {
    const std::uint32_t size = starts_[basket + 1] - starts_[basket];
    return {starts_[basket], size, size};
  }
  Id item(std::size_t event) const { return items_[event]; }
  // The logarithm of the event's weight, as log2(1 + weight).
  float weight(std::size_t event) const { return weights_.empty() ? 1 : weights_[event]; }

  // Appends the bag of the `earlier` baskets and of the `open` one, which may have no items. With
  // `random`, a long history is sampled, so that the bag is right on average.
  void add_bag(Range earlier, Picks open, Random* random,
               std::vector<HistoryExamples::Member>& bag) const;

  // For a caller that will soon ask for that basket's bag. The first is for earlier on.
  void prefetch_start(std::size_t basket) const { __builtin_prefetch(&starts_[basket]); }
  void prefetch_items(std::size_t basket) const { __builtin_prefetch(&items_[starts_[basket]]); }

 private:
  std::vector<std::uint32_t> starts_ = {0};
  std::vector<Id> items_;
  std::vector<float> weights_;  // Empty while all are 1.
};

}  // namespace firth
