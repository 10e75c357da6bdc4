#include "kinds/graph/graph_update.h"

#include "kinds/graph/graph_tables.h"
#include "kinds/graph/new_nodes.h"
#include "model/vector_tables.h"

namespace firth {
namespace {

void warn_of_lost_edges(const Edges& input, const ModelFile& init, const Monitor& monitor) {
  const std::map<std::string, std::uint64_t>& before = init.account().graph;
  if (!before.contains("edges") || 2 * input.size() >= before.at("edges")) return;
  warn(monitor,
       "{} is from a release that did not keep the edges, and the input has only {} beside its {}; "
       "give the old edges too, or the vectors will be poor",
       init.name(), input.size(), before.at("edges"));
}

std::optional<std::string_view> flag_lacked_by(const GraphOptions& before,
                                               const GraphOptions& now) {
  if (now.directed && !before.directed) return "directed";
  if (now.bipartite && !before.bipartite) return "bipartite";
  return std::nullopt;
}

}  // namespace

void inherit_graph_options(GraphOptions& options, const ModelFile* init) {
  if (options.keep_edges && options.init.empty())
    fail<OptionError>("--keep-edges applies only with --init");
  if (init == nullptr || options.keep_edges == false) return;
  if (!has_edges(*init)) {
    if (options.keep_edges) fail<OptionError>("--keep-edges: {} has no edges", init->name());
    return;
  }
  const GraphOptions before = stored_graph_options(*init);
  if (const auto flag = flag_lacked_by(before, options)) {
    if (options.keep_edges)
      fail<OptionError>("--keep-edges: those of {} are not {}", init->name(), *flag);
    return;
  }
  options.directed = before.directed;
  options.bipartite = before.bipartite;
  if (options.method != before.method) return;
  for (const auto field : {&GraphOptions::p, &GraphOptions::q}) {
    if (!(options.*field)) options.*field = before.*field;
  }
  for (const auto field : {&GraphOptions::walks, &GraphOptions::walk_length}) {
    if (!(options.*field)) options.*field = before.*field;
  }
  if (!options.order) options.order = before.order;
}

bool has_edge(const Edges& edges, const Edge& edge) {
  return std::ranges::binary_search(edges, ends_of(edge), {}, ends_of);
}

Edges edges_to_keep(const Edges& input, const KeyTable& nodes, GraphOptions& options,
                    const ModelFile* init, const Monitor& monitor) {
  if (init == nullptr || options.keep_edges == false) return {};
  if (!has_edges(*init)) {
    warn_of_lost_edges(input, *init, monitor);
    return {};
  }
  if (const auto flag = flag_lacked_by(stored_graph_options(*init), options)) {
    warn(monitor, "the edges of {} are not {}, so the input is taken for the whole graph",
         init->name(), *flag);
    return {};
  }
  std::vector<Id> ids(init->size());
  for (Id row = 0; row < ids.size(); ++row) ids[row] = nodes.find(init->key(row)).value();
  Edges old = edges_of(stored_graph(*init, input.get_allocator()), options.directed);
  for (Edge& edge : old) edge = {ids[edge.from], ids[edge.to], edge.weight};
  merge_repeats(old, options.directed);

  const std::size_t absent =
      std::ranges::count_if(old, [&](const Edge& edge) { return !has_edge(input, edge); });
  options.keep_edges = options.keep_edges.value_or(2 * absent >= old.size());
  if (*options.keep_edges) {
    if (!options.weighted && stored_graph_options(*init).weighted) {
      warn(monitor, "the edges of {} keep their weights, and each new one weighs 1; see --weighted",
           init->name());
      options.weighted = true;
    }
    return old;
  }
  if (absent > 0) {
    warn(monitor,
         "the input repeats most edges of {}, so it is taken for the whole graph, and the other {} "
         "are dropped; see --keep-edges",
         init->name(), absent);
  }
  return {};
}

bool can_walk_only_changes(const GraphOptions& options, const ModelFile& init) {
  return options.method != GraphMethod::kLine && options.optimizer == Optimizer::kAdagrad &&
         !options.hierarchical && init.has(mean_squares_name(kVectorsTensor)) &&
         init.has(mean_squares_name(kOutputTensor));
}

std::vector<float> walk_shares(const Edges& input, const Edges& all, const KeyTable& nodes,
                               const KeyAttributes& attributes, const ModelFile& init) {
  const auto degrees_in = [&](const Edges& edges) {
    std::vector<double> degrees(nodes.size());
    for (const Edge& edge : edges) ++degrees[edge.from], ++degrees[edge.to];
    return degrees;
  };
  const std::vector<double> added = degrees_in(input);
  const std::vector<double> degrees = degrees_in(all);
  const KeyAttributes before(init);
  const auto attributes_of = [](const KeyAttributes& of, Id node) {
    return of.keys.size() == 0 ? std::span<const Id>() : of.lists[node];
  };
  std::vector<float> shares(nodes.size(), 1);
  for (Id node = 0; node < nodes.size(); ++node) {
    const std::optional<Id> row = find_trained(init, nodes[node]);
    if (row && std::ranges::equal(attributes_of(before, *row), attributes_of(attributes, node)))
      shares[node] = static_cast<float>(added[node] / std::max(degrees[node], 1.0));
  }
  return shares;
}

void continue_from(const ModelFile& init, const Corpus& corpus, const KeyAttributes& attributes,
                   const GraphOptions& options, ModelSpec& spec) {
  const GrownGraph grown(corpus.graph, corpus.vocabulary.keys, attributes.lists, options, init);
  for (TableSpec& table : spec.tables) {
    for (TensorSpec& tensor : table.tensors) {
      if (tensor.keys == nullptr || tensor.rows == 0 || !init.has(tensor.name)) continue;
      Continuation start = place_new_nodes(grown, init.table<float>(tensor.name, init.size()));
      start.takes_squares = can_walk_only_changes(options, init);
      tensor.continuation = std::make_shared<const Continuation>(std::move(start));
    }
  }
}

}  // namespace firth
