// A mean of vectors lies nearer to the centre than any trained vector does, and leans towards the
// hubs, which are everyone's neighbours. So a new node takes only the direction in which its mean
// differs from the usual mean, and goes that way from the centre as far as the usual node does.

#include "kinds/graph/new_nodes.h"

#include <array>
#include <cmath>
#include <numeric>
#include <unordered_map>

#include "base/interruption.h"
#include "model/vector_tables.h"

namespace firth {
namespace {

// A weighted mean of vectors.
struct Pool {
  void add(const auto& vector, double weight) {
    if (vector.empty()) return;
    sum.resize(vector.size());
    for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += weight * vector[i];
    total += weight;
  }

  std::vector<double> mean() const {  // Empty if nothing was added.
    std::vector<double> result = sum;
    for (double& value : result) value /= total;
    return result;
  }

  std::vector<double> sum;
  double total = 0;
};

double distance_between(const auto& a, const std::vector<double>& b) {
  double squares = 0;
  for (std::size_t i = 0; i < b.size(); ++i) squares += (a[i] - b[i]) * (a[i] - b[i]);
  return std::sqrt(squares);
}

// Of the nodes with rows, on one side of the graph.
struct UsualNode {
  std::vector<double> centre;
  double radius = 0;
  std::array<std::vector<double>, 2> means;  // As `NodePlacer::means_around` gives them.
};

class NodePlacer {
 public:
  NodePlacer(const GrownGraph& grown, const TensorView<float>& table)
      : grown_(grown), graph_(grown.graph), table_(table), usual_{usual_on(0), usual_on(1)} {}

  // In waves: a node whose neighbours are all new waits until one of them has its place.
  Continuation run() {
    std::vector<Id> wave;
    for (Id node = 0; node < graph_.nodes(); ++node) {
      if (!grown_.rows[node]) wave.push_back(node);
    }
    while (!wave.empty()) {
      const std::size_t first = placed_.new_rows.size();
      for (const Id node : wave) place(node);
      for (std::size_t i = first; i < placed_.new_rows.size(); ++i) slots_[placed_.new_rows[i]] = i;
      wave.clear();
      for (const Id node : std::span(placed_.new_rows).subspan(first)) {
        std::ranges::copy_if(graph_[node], std::back_inserter(wave),
                             [this](Id other) { return vector_of(other).empty(); });
      }
      std::ranges::sort(wave);
      wave.erase(std::ranges::unique(wave).begin(), wave.end());
    }
    return std::move(placed_);
  }

 private:
  std::span<const float> vector_of(Id node) const {
    if (const std::optional<Id> row = grown_.rows[node]) return table_.row(*row);
    const auto slot = slots_.find(node);
    if (slot == slots_.end()) return {};
    return std::span(placed_.values).subspan(slot->second * table_.width(), table_.width());
  }

  // Over the neighbours, and over the attributes.
  std::array<std::vector<double>, 2> means_around(Id node) {
    Interruption::point();
    Pool neighbours;
    for (std::uint64_t arc = graph_.offsets[node]; arc < graph_.offsets[node + 1]; ++arc) {
      const Id other = graph_.targets[arc];
      neighbours.add(vector_of(other), graph_.weight(arc) / std::sqrt(graph_.degree(other)));
    }
    if (grown_.attributes.empty()) return {neighbours.mean()};
    Pool attributes;
    const Graph& own = grown_.attributes.of_node();
    for (std::uint64_t arc = own.offsets[node]; arc < own.offsets[node + 1]; ++arc)
      attributes.add(mean_of_holders(own.targets[arc]), own.weight(arc));
    return {neighbours.mean(), attributes.mean()};
  }

  const std::vector<double>& mean_of_holders(Id attribute) {
    const auto [found, is_new] = holder_means_.try_emplace(attribute);
    if (!is_new) return found->second;
    Pool holders;
    for (const Id node : grown_.attributes.holders()[attribute]) holders.add(vector_of(node), 1);
    return found->second = holders.mean();
  }

  UsualNode usual_on(std::size_t side) {
    constexpr std::size_t kSampledNodes = 2000;
    std::vector<std::pair<Id, Id>> known;  // By row, so that the new nodes do not alter the sample.
    for (Id node = 0; node < graph_.nodes(); ++node) {
      if (grown_.rows[node] && side_number(grown_.sides, node) == side)
        known.emplace_back(*grown_.rows[node], node);
    }
    std::ranges::sort(known);
    const std::size_t count = std::min(known.size(), kSampledNodes);
    const auto sampled = [&](std::size_t i) {
      return known[(2 * i + 1) * known.size() / (2 * count)].second;
    };
    Pool own;
    std::array<Pool, 2> around;
    for (std::size_t i = 0; i < count; ++i) {
      own.add(vector_of(sampled(i)), 1);
      const auto means = means_around(sampled(i));
      for (const std::size_t kind : {0, 1}) around[kind].add(means[kind], 1);
    }
    UsualNode usual{.centre = own.mean(), .means = {around[0].mean(), around[1].mean()}};
    for (std::size_t i = 0; i < count; ++i)
      usual.radius += distance_between(vector_of(sampled(i)), usual.centre) / own.total;
    return usual;
  }

  void place(Id node) {
    const UsualNode& usual = usual_[side_number(grown_.sides, node)];
    if (usual.centre.empty()) return;
    const auto means = means_around(node);
    if (means[0].empty() && means[1].empty()) return;
    const double share = means[0].empty() ? 1 : grown_.attributes.share(node);
    std::vector<double> direction(table_.width());
    for (const std::size_t kind : {0, 1}) {
      if (means[kind].empty()) continue;
      const std::vector<double>& from =
          usual.means[kind].empty() ? usual.centre : usual.means[kind];
      const double weight = kind == 0 ? 1 - share : share;
      for (std::size_t i = 0; i < direction.size(); ++i)
        direction[i] += weight * (means[kind][i] - from[i]);
    }
    const double length = distance_between(direction, std::vector<double>(direction.size()));
    const double scale = length > 1e-6 * usual.radius ? usual.radius / length : 0;
    placed_.new_rows.push_back(node);
    for (std::size_t i = 0; i < direction.size(); ++i)
      placed_.values.push_back(static_cast<float>(usual.centre[i] + scale * direction[i]));
  }

  const GrownGraph& grown_;
  const Graph& graph_;
  const TensorView<float>& table_;
  Continuation placed_;
  std::unordered_map<Id, std::size_t> slots_;  // In `placed_`, of the nodes of earlier waves.
  std::unordered_map<Id, std::vector<double>> holder_means_;
  std::array<UsualNode, 2> usual_;
};

}  // namespace

GrownGraph::GrownGraph(const Graph& arcs, const KeyTable& nodes, const AttributeLists& lists,
                       const GraphOptions& options, const ModelFile& model)
    : both_ways(options.directed ? std::optional(without_directions(arcs)) : std::nullopt),
      graph(both_ways ? *both_ways : arcs),
      attributes(graph, {lists.offsets, lists.ids}),
      sides(sides_of(nodes, options.bipartite)),
      rows(nodes.size()) {
  const auto trained = trained_flags(model).all();
  for (Id row = 0; row < model.size(); ++row) {
    const std::optional<Id> node = nodes.find(model.key(row));
    if (node && trained[row] != 0) rows[*node] = row;
  }
}

Continuation place_new_nodes(const GrownGraph& grown, const TensorView<float>& table) {
  return NodePlacer(grown, table).run();
}

}  // namespace firth
