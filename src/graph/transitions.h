// One step of a random walk, on the host or on a GPU. node2vec's steps (Grover and Leskovec, 2016)
// are drawn by rejection, as in KnightKing (Yang et al., 2019), so nothing is stored for each pair
// of edges.
#pragma once

#include "base/id.h"
#include "base/random.h"

namespace firth {

// Whether `count` rising ids include `wanted`. It has no branch on the comparison, which would
// mispredict.
FIRTH_PORTABLE inline bool includes(const Id* first, std::uint64_t count, Id wanted) {
  for (; count > 1; count -= count / 2) first += first[count / 2] <= wanted ? count / 2 : 0;
  return count == 1 && *first == wanted;
}

// A view of a graph's arrays.
struct Transitions {
  const std::uint64_t* offsets = nullptr;
  const Id* targets = nullptr;
  const float* weights = nullptr;           // Null if all are 1.
  const double* running_weights = nullptr;  // Prefix sums within each row.
  // node2vec's biases 1/p, 1 and 1/q, divided by the largest.
  double back = 1;
  double near = 1;
  double away = 1;

  FIRTH_PORTABLE std::uint64_t degree(Id node) const { return offsets[node + 1] - offsets[node]; }
  FIRTH_PORTABLE bool is_biased() const { return back != near || away != near; }

  FIRTH_PORTABLE Id neighbour(Id node, Random& random) const {
    std::uint64_t arc = offsets[node];
    std::uint64_t count = degree(node);
    if (weights == nullptr) return targets[arc + random.below(count)];
    const double point = random.fine_uniform() * running_weights[arc + count - 1];
    for (; count > 1; count -= count / 2)
      arc += running_weights[arc + count / 2 - 1] <= point ? count / 2 : 0;
    return targets[arc];
  }

  // Rejection sampling, until the tries have cost as much as a scan of the neighbours would; then
  // the scan decides. Either way the draw is exact.
  FIRTH_PORTABLE Id biased_neighbour(Id previous, Id node, Random& random) const {
    const double least = near < away ? near : away;
    const double most = near < away ? away : near;
    for (std::uint64_t tries = 4 + degree(node); tries > 0; --tries) {
      const Id next = neighbour(node, random);
      const double coin = random.fine_uniform();
      if (next == previous ? coin < back
                           : coin < least || (coin < most && coin < bias(previous, next)))
        return next;
    }
    return scan_neighbours(previous, node, random);
  }

  FIRTH_PORTABLE Id scan_neighbours(Id previous, Id node, Random& random) const {
    Id chosen = 0;
    double total = 0;
    for (std::uint64_t arc = offsets[node]; arc < offsets[node + 1]; ++arc) {
      const double weight = (weights == nullptr ? 1 : weights[arc]) * bias(previous, targets[arc]);
      total += weight;
      if (random.fine_uniform() * total < weight) chosen = targets[arc];
    }
    return chosen;
  }

  FIRTH_PORTABLE double bias(Id previous, Id next) const {
    if (next == previous) return back;
    return includes(targets + offsets[previous], degree(previous), next) ? near : away;
  }
};

}  // namespace firth
