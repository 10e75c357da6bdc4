// The best few of the keys that a search has scored.
#pragma once

#include <algorithm>
#include <limits>
#include <vector>

#include "base/id.h"

namespace firth {

struct Match {
  Id id;
  float score;
};

// Higher scores first, and ties by id.
inline bool better(const Match& a, const Match& b) {
  return a.score != b.score ? a.score > b.score : a.id < b.id;
}

struct TopMatches {
  // Keeps the match if it is among the `top` best so far.
  void offer(Match match, std::size_t top) {
    const auto order = [](const Match& a, const Match& b) { return better(a, b); };
    if (heap.size() == top) {
      if (!better(match, heap.front())) return;
      std::ranges::pop_heap(heap, order);
      heap.pop_back();
    }
    heap.push_back(match);
    std::ranges::push_heap(heap, order);
    if (heap.size() == top) floor = heap.front().score;
  }

  std::vector<Match> take_sorted() {
    std::ranges::sort_heap(heap, better);
    return std::move(heap);
  }

  std::vector<Match> heap;                             // With the worst on top.
  float floor = std::numeric_limits<float>::lowest();  // No lower score would be kept.
};

}  // namespace firth
