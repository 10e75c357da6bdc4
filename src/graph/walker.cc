#include "graph/walker.h"

#include <numeric>

namespace firth {
namespace {

double fine_uniform(Random& random) { return static_cast<double>(random.next() >> 11) * 0x1p-53; }

}  // namespace

Walker::Walker(const Graph& graph, double p, double q)
    : graph_(graph),
      running_weights_(graph.weights.begin(), graph.weights.end()),
      back_(std::min({1.0, p, q}) / p),
      near_(std::min({1.0, p, q})),
      away_(near_ / q) {
  for (Id node = 0; node < graph.nodes() && !graph.weights.empty(); ++node) {
    const auto first = running_weights_.begin() + graph.offsets[node];
    std::partial_sum(first, first + graph[node].size(), first);
  }
}

inline Id Walker::neighbour(Id node, Random& random) const {
  const std::span<const Id> row = graph_[node];
  if (running_weights_.empty()) return row[random.below(row.size())];
  const auto sums = std::span(running_weights_).subspan(graph_.offsets[node], row.size());
  const double point = fine_uniform(random) * sums.back();
  return row[std::upper_bound(sums.begin(), sums.end() - 1, point) - sums.begin()];
}

double Walker::bias(Id previous, Id next) const {
  return next == previous ? back_ : graph_.has_arc(previous, next) ? near_ : away_;
}

// Once the tries have cost as much as a scan would, a scan decides. Either way the draw is exact.
inline Id Walker::biased_neighbour(Id previous, Id node, Random& random) const {
  const auto [least, most] = std::minmax(near_, away_);
  for (std::size_t tries = 4 + graph_[node].size(); tries > 0; --tries) {
    const Id next = neighbour(node, random);
    const double coin = fine_uniform(random);
    if (next == previous ? coin < back_
                         : coin < least || (coin < most && coin < bias(previous, next)))
      return next;
  }
  return scan_neighbours(previous, node, random);
}

Id Walker::scan_neighbours(Id previous, Id node, Random& random) const {
  Id chosen = 0;
  double total = 0;
  for (std::uint64_t arc = graph_.offsets[node]; arc < graph_.offsets[node + 1]; ++arc) {
    const double weight = graph_.weight(arc) * bias(previous, graph_.targets[arc]);
    total += weight;
    if (fine_uniform(random) * total < weight) chosen = graph_.targets[arc];
  }
  return chosen;
}

void Walker::walk(std::span<Id> walks, std::size_t length, Random& random) const {
  const bool biased = back_ != near_ || away_ != near_;
  std::vector<Id*> heads;
  for (std::size_t at = 0; at < walks.size(); at += length + 1) heads.push_back(&walks[at]);
  for (std::size_t step = 1; step < length && !heads.empty(); ++step) {
    std::erase_if(heads, [this](const Id* head) { return graph_[*head].empty(); });
    for (Id*& head : heads) {
      head[1] =
          biased && step > 1 ? biased_neighbour(head[-1], *head, random) : neighbour(*head, random);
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
