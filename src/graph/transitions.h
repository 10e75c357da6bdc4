// One step of a random walk, on the host or on a GPU. node2vec's steps (Grover and Leskovec, 2016)
// are drawn by rejection, as in KnightKing (Yang et al., 2019), so nothing is stored for each pair
// of edges. So are those of node2vec+ (Liu, Hirn and Krishnan, 2023).
#pragma once

#include "base/id.h"
#include "base/random.h"

namespace firth {

// Where `wanted` is among `count` rising ids, or null. It has no branch on the comparison, which
// would mispredict.
FIRTH_PORTABLE inline const Id* find_id(const Id* first, std::uint64_t count, Id wanted) {
  for (; count > 1; count -= count / 2) first += first[count / 2] <= wanted ? count / 2 : 0;
  return count == 1 && *first == wanted ? first : nullptr;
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
  bool plus = false;  // node2vec+, which needs weights.

  FIRTH_PORTABLE std::uint64_t degree(Id node) const { return offsets[node + 1] - offsets[node]; }
  FIRTH_PORTABLE bool is_biased() const { return back != near || away != near; }

  FIRTH_PORTABLE std::uint64_t draw_arc(Id node, Random& random) const {
    std::uint64_t arc = offsets[node];
    std::uint64_t count = degree(node);
    if (weights == nullptr) return arc + random.below(count);
    const double point = random.fine_uniform() * running_weights[arc + count - 1];
    for (; count > 1; count -= count / 2)
      arc += running_weights[arc + count / 2 - 1] <= point ? count / 2 : 0;
    return arc;
  }

  FIRTH_PORTABLE Id neighbour(Id node, Random& random) const {
    return targets[draw_arc(node, random)];
  }

  // Rejection sampling, until the tries have cost as much as a scan of the neighbours would; then
  // the scan decides. Either way the draw is exact.
  FIRTH_PORTABLE Id biased_neighbour(Id previous, Id node, Random& random) const {
    const double least = near < away ? near : away;
    const double most = near < away ? away : near;
    for (std::uint64_t tries = 4 + degree(node); tries > 0; --tries) {
      const std::uint64_t arc = draw_arc(node, random);
      const double coin = random.fine_uniform();
      if (targets[arc] == previous
              ? coin < back
              : coin < least || (coin < most && coin < bias(previous, node, arc)))
        return targets[arc];
    }
    return scan_neighbours(previous, node, random);
  }

  FIRTH_PORTABLE Id scan_neighbours(Id previous, Id node, Random& random) const {
    Id chosen = 0;
    double total = 0;
    for (std::uint64_t arc = offsets[node]; arc < offsets[node + 1]; ++arc) {
      const double weight = (weights == nullptr ? 1 : weights[arc]) * bias(previous, node, arc);
      total += weight;
      if (random.fine_uniform() * total < weight) chosen = targets[arc];
    }
    return chosen;
  }

  // Of one of `node`'s arcs. In node2vec+, the next node is near the previous one only as far as
  // the edge between them is tight; and if neither edge to it is tight, the step is taken for
  // noise.
  FIRTH_PORTABLE double bias(Id previous, Id node, std::uint64_t arc) const {
    const Id next = targets[arc];
    if (next == previous) return back;
    const Id* const shortcut = find_id(targets + offsets[previous], degree(previous), next);
    if (!plus) return shortcut != nullptr ? near : away;
    const double nearness = shortcut != nullptr ? tightness(next, weights[shortcut - targets]) : 0;
    if (nearness == 1) return near;
    if (tightness(node, weights[arc]) < 1) return near < away ? near : away;
    return away + (near - away) * nearness;
  }

  // A weight over the mean of the node's arcs, and 1 at the most. Equal weights give 1, whatever
  // rounding does to their sum.
  FIRTH_PORTABLE double tightness(Id node, double weight) const {
    if (degree(node) == 0) return 1;
    const double ratio =
        weight * static_cast<double>(degree(node)) / running_weights[offsets[node + 1] - 1];
    return ratio < 1 - 1e-6 ? ratio : 1;
  }
};

}  // namespace firth
