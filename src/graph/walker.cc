#include "graph/walker.h"

#include <numeric>

namespace firth {

Walker::Walker(const Graph& graph, double p, double q)
    : graph_(graph),
      running_weights_(graph.weights.begin(), graph.weights.end(), graph.targets.get_allocator()),
      p_(p),
      q_(q) {
  for (Id node = 0; node < graph.nodes() && !graph.weights.empty(); ++node) {
    const auto first = running_weights_.begin() + graph.offsets[node];
    std::partial_sum(first, first + graph[node].size(), first);
  }
}

Transitions Walker::transitions() const {
  const double near = std::min({1.0, p_, q_});
  return {.offsets = graph_.offsets.data(),
          .targets = graph_.targets.data(),
          .weights = graph_.weights.empty() ? nullptr : graph_.weights.data(),
          .running_weights = running_weights_.data(),
          .back = near / p_,
          .near = near,
          .away = near / q_};
}

void Walker::walk(std::span<Id> walks, std::size_t length, Random& random) const {
  const Transitions rule = transitions();
  const bool biased = rule.is_biased();
  std::vector<Id*> heads;
  for (std::size_t at = 0; at < walks.size(); at += length + 1) heads.push_back(&walks[at]);
  for (std::size_t step = 1; step < length && !heads.empty(); ++step) {
    std::erase_if(heads, [this](const Id* head) { return graph_[*head].empty(); });
    for (Id*& head : heads) {
      head[1] = biased && step > 1 ? rule.biased_neighbour(head[-1], *head, random)
                                   : rule.neighbour(*head, random);
      __builtin_prefetch(&graph_.offsets[*++head]);
    }
  }
}

// The first steps are followed exactly. The later ones are taken to go where the last two did, and
// to lose as many walks to dead ends; two, since a bipartite graph's walks alternate.
std::vector<double> expected_visits(const Graph& graph, std::size_t length) {
  constexpr std::size_t kExactSteps = 8;
  std::vector<double> now(graph.nodes());
  for (Id node = 0; node < graph.nodes(); ++node) now[node] = graph[node].empty() ? 0 : 1;
  std::vector<double> visits = now;
  std::vector<double> before(graph.nodes());
  for (std::size_t step = 1; step < std::min(length, kExactSteps); ++step) {
    before.swap(now);
    std::ranges::fill(now, 0);
    for (Id node = 0; node < graph.nodes(); ++node) {
      const std::uint64_t first = graph.offsets[node];
      const std::uint64_t last = graph.offsets[node + 1];
      double total = 0;
      for (std::uint64_t arc = first; arc < last; ++arc) total += graph.weight(arc);
      for (std::uint64_t arc = first; arc < last; ++arc)
        now[graph.targets[arc]] += before[node] / total * graph.weight(arc);
    }
    std::ranges::transform(visits, now, visits.begin(), std::plus());
  }
  const double alive = std::reduce(now.begin(), now.end());
  if (alive == 0 || length <= kExactSteps) return visits;
  const double survival = alive / std::reduce(before.begin(), before.end());
  double later = 0;
  for (std::size_t step = kExactSteps; step < length; ++step) later = (later + 1) * survival;
  for (Id node = 0; node < graph.nodes(); ++node)
    visits[node] += later * (now[node] + survival * before[node]) / 2;
  return visits;
}

}  // namespace firth
