#include "kinds/graph/link_features.h"

#include <atomic>
#include <cmath>
#include <numeric>

#include "base/progress.h"
#include "base/workers.h"
#include "kinds/graph/graph_tables.h"
#include "search/neighbours.h"

namespace firth {
namespace {

float log_count(float count) { return count == 0 ? 0 : std::log(1 + count); }

}  // namespace

LinkGraph::LinkGraph(const Graph& arcs, const ModelFile& model, bool vectors)
    : arcs_(arcs), trained_(trained_flags(model).all()) {
  const GraphOptions options = stored_graph_options(model);
  sides_ = sides_of(model.keys(), options.bipartite);
  directed_ = options.directed && !options.bipartite;
  if (options.directed) both_ways_ = without_directions(arcs);
  if (vectors) vectors_ = vector_table(model);
  if (!directed_) return;
  arcs_in_.resize(arcs.nodes());
  for (const Id target : arcs.targets) ++arcs_in_[target];
}

bool LinkGraph::may_link(Id source, Id target) const {
  return sides_.empty() ? source != target : sides_[source] != sides_[target];
}

bool LinkGraph::is_linked(Id source, Id target) const {
  return (directed_ ? arcs_ : undirected()).has_arc(source, target);
}

// Where the two ends are alike, both add to the source's features.
LinkFeatures LinkGraph::of_node(Id node, bool as_target) const {
  const bool second = sides_.empty() ? directed_ && as_target : sides_[node] == Side::kRight;
  const std::size_t first = second ? kLinkTarget : kLinkSource;
  LinkFeatures features = {};
  features[first] = log_count(static_cast<float>(undirected().degree(node)));
  features[first + 1] = features[first] * features[first];
  if (directed_)
    features[first + 2] =
        log_count(static_cast<float>(second ? arcs_in_[node] : arcs_.degree(node)));
  return features;
}

// The factors put each logarithm's bend where a path begins to count.
LinkFeatures LinkGraph::of_pair(Id source, Id target, const PathCounts& paths) const {
  return {1,
          0,
          directed_ && arcs_.has_arc(target, source) ? 1.0F : 0.0F,
          log_count(paths.common),
          log_count(10 * paths.allocation),
          log_count(100 * paths.three[0]),
          log_count(10 * paths.three[1])};
}

std::span<const float> LinkGraph::vector(Id node) const {
  return vectors_ && trained_[node] != 0 ? vectors_->row(node) : std::span<const float>();
}

// Paths are counted from the end with fewer edges, once for all the pairs that have it.
void LinkGraph::for_each_pair(
    std::span<const Id> ends, std::size_t threads,
    const std::function<void(std::size_t, const LinkFeatures&)>& visit) const {
  constexpr std::size_t kPairsAtOnce = 256;
  const auto lesser_end = [&](std::size_t pair) {
    const Graph& graph = undirected();
    return std::ranges::min(ends.subspan(2 * pair, 2), {},
                            [&](Id node) { return std::pair(graph.degree(node), node); });
  };
  std::vector<std::pair<Id, std::size_t>> order(ends.size() / 2);
  for (std::size_t pair = 0; pair < order.size(); ++pair) order[pair] = {lesser_end(pair), pair};
  std::ranges::sort(order);

  ProgressCounter progress(Progress::Stage::kScoring, order.size());
  std::atomic<std::size_t> next = 0;
  const auto work = [&](std::size_t, const std::stop_token& failed) {
    PathCounter counter(undirected());
    for (std::size_t first = 0;
         (first = next.fetch_add(kPairsAtOnce)) < order.size() && !failed.stop_requested();) {
      for (std::size_t i = first; i < std::min(first + kPairsAtOnce, order.size()); ++i) {
        const auto [start, pair] = order[i];
        if (i == first || start != order[i - 1].first) counter.start_at(start);
        const Id source = ends[2 * pair];
        const Id target = ends[2 * pair + 1];
        LinkFeatures sum = of_pair(source, target, counter.to(start == source ? target : source));
        for (const LinkFeatures& own : {of_node(source, false), of_node(target, true)})
          std::ranges::transform(sum, own, sum.begin(), std::plus());
        if (!vector(source).empty() && !vector(target).empty())
          sum[kLinkCosine] = static_cast<float>(cosine(vector(source), vector(target)));
        visit(pair, sum);
      }
      progress.add(kPairsAtOnce);
    }
  };
  run_workers(std::min(threads, divide_up(order.size(), kPairsAtOnce)), work);
}

}  // namespace firth
