#include "graph/walker.h"

#include <numeric>

#include "base/workers.h"

namespace firth {

Walker::Walker(const Graph& graph, WalkBias bias, const NodeAttributes& attributes)
    : graph_(graph),
      running_weights_(graph.weights.begin(), graph.weights.end(), graph.targets.get_allocator()),
      bias_(bias),
      attributes_(graph, attributes) {
  for (Id node = 0; node < graph.nodes() && !graph.weights.empty(); ++node) {
    const auto first = running_weights_.begin() + graph.offsets[node];
    std::partial_sum(first, first + graph[node].size(), first);
  }
}

Transitions Walker::transitions() const {
  const double near = std::min({1.0, bias_.p, bias_.q});
  return {.offsets = graph_.offsets.data(),
          .targets = graph_.targets.data(),
          .weights = graph_.weights.empty() ? nullptr : graph_.weights.data(),
          .running_weights = running_weights_.data(),
          .back = near / bias_.p,
          .near = near,
          .away = near / bias_.q,
          .plus = bias_.plus && !graph_.weights.empty()};
}

void Walker::walk(std::span<Id> walks, std::size_t length, Random& random) const {
  const Transitions rule = transitions();
  const bool biased = rule.is_biased();
  std::vector<Id*> heads;
  for (std::size_t at = 0; at < walks.size(); at += length + 1) heads.push_back(&walks[at]);
  for (std::size_t step = 1; step < length && !heads.empty(); ++step) {
    std::erase_if(heads, [this](const Id* head) { return !can_leave(*head); });
    for (Id*& head : heads) {
      if (has_attributes() && random.fine_uniform() < attributes_.share(*head)) {
        head[1] = attributes_.step(*head, random);
      } else {
        head[1] = biased && step > 1 ? rule.biased_neighbour(head[-1], *head, random)
                                     : rule.neighbour(*head, random);
      }
      __builtin_prefetch(&graph_.offsets[*++head]);
    }
  }
}

// Moves the walks that were at each node along its arcs, but only those that lead to `targets`.
void Walker::spread(std::span<const double> before, Range targets, std::span<double> now) const {
  for (Id node = 0; node < graph_.nodes(); ++node) {
    const std::span<const Id> row = graph_[node];
    if (row.empty()) continue;
    const double total = graph_.weights.empty() ? static_cast<double>(row.size())
                                                : running_weights_[graph_.offsets[node + 1] - 1];
    const double walks = before[node] * (1 - attributes_.share(node)) / total;
    std::size_t at =
        targets.first == 0 ? 0 : std::ranges::lower_bound(row, targets.first) - row.begin();
    for (; at < row.size() && row[at] < targets.last; ++at)
      now[row[at]] += walks * graph_.weight(graph_.offsets[node] + at);
  }
}

// The first steps are followed exactly. The later ones are taken to go where the last two did, and
// to lose as many walks to dead ends; two, since a bipartite graph's walks alternate.
std::vector<double> Walker::expected_visits(std::size_t length, std::size_t threads) const {
  constexpr std::size_t kExactSteps = 8;
  // A thread sums for nodes of its own, in the same order as one thread would.
  const std::size_t arcs = graph_.targets.size();
  const std::size_t parts = std::min(threads, 1 + (arcs >> 17));
  const auto first_of = [&](std::size_t part) -> std::size_t {
    if (part == parts) return graph_.nodes();
    return std::ranges::lower_bound(graph_.offsets, arcs / parts * part) - graph_.offsets.begin();
  };
  std::vector<double> now(graph_.nodes());
  for (Id node = 0; node < graph_.nodes(); ++node) now[node] = can_leave(node) ? 1 : 0;
  std::vector<double> visits = now;
  std::vector<double> before(graph_.nodes());
  for (std::size_t step = 1; step < std::min(length, kExactSteps); ++step) {
    before.swap(now);
    std::ranges::fill(now, 0);
    for_each_index(parts, threads, [&](std::size_t part) {
      spread(before, {first_of(part), first_of(part + 1)}, now);
    });
    attributes_.spread(before, now);
    std::ranges::transform(visits, now, visits.begin(), std::plus());
  }
  const double alive = std::reduce(now.begin(), now.end());
  if (alive == 0 || length <= kExactSteps) return visits;
  const double survival = alive / std::reduce(before.begin(), before.end());
  double later = 0;
  for (std::size_t step = kExactSteps; step < length; ++step) later = (later + 1) * survival;
  for (Id node = 0; node < graph_.nodes(); ++node)
    visits[node] += later * (now[node] + survival * before[node]) / 2;
  return visits;
}

}  // namespace firth
