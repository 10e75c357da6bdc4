#include "kinds/graph/graph_corpus.h"

#include <cmath>
#include <numeric>

#include "formats/edges.h"
#include "graph/hold_out.h"
#include "graph/walker.h"

namespace firth {
namespace {

// How often training meets each node as a target, in parts of about 10^12.
std::vector<std::uint64_t> node_frequencies(const Graph& graph, const GraphOptions& options) {
  std::vector<double> visits(graph.nodes());
  if (options.method == GraphMethod::kLine) {
    for (std::uint64_t arc = 0; arc < graph.targets.size(); ++arc)
      visits[graph.targets[arc]] += graph.weight(arc);
  } else {
    visits = expected_visits(graph, options.walk_length.value());
  }
  const double scale = 1e12 / std::reduce(visits.begin(), visits.end());
  std::vector<std::uint64_t> frequencies(visits.size());
  std::ranges::transform(visits, frequencies.begin(), [&](double each) {
    return static_cast<std::uint64_t>(std::ceil(each * scale));
  });
  return frequencies;
}

// Only the input's own nodes count, not those that --init alone has.
void count_nodes(const Graph& graph, std::span<const Id> nodes, Account& account) {
  std::vector<bool> reached(graph.nodes());
  for (const Id target : graph.targets) reached[target] = true;
  account.graph["nodes"] = nodes.size();
  account.graph["dead_ends"] = account.graph["isolated"] = 0;
  for (const Id node : nodes) {
    if (graph[node].empty()) ++account.graph[reached[node] ? "dead_ends" : "isolated"];
  }
}

GraphSize fill_graph(Corpus& corpus, std::span<const Path> inputs, const GraphOptions& options,
                     const WordFilter& filter, const Monitor& monitor) {
  RowTally tally(monitor);
  std::vector<Edge> edges;
  read_edges(divide_tables(inputs, options.encoding, Communicator(Group())), options, tally, edges);
  tally.report_warnings();
  for (const Edge& edge : std::span(edges).first(std::min(edges.size(), kSampleRecords))) {
    const KeyTable& names = tally.scan.words.keys;
    corpus.sample.push_back({{std::string(names[edge.from])}, {std::string(names[edge.to])}});
  }
  Account& account = corpus.account = tally.scan.account;
  if (const auto zeros = std::erase_if(edges, [](const Edge& edge) { return edge.weight == 0; }))
    account.dropped["zero_weight"] = zeros;
  account.graph["self_loops"] =
      std::erase_if(edges, [](const Edge& edge) { return edge.from == edge.to; });
  if (edges.empty()) fail<DataError>("the input has no edge between two different nodes");

  Selection selection = filter.select(tally.scan.words);
  const std::vector<Id>& ids = selection.new_ids;
  for (Edge& edge : edges) edge = {ids[edge.from], ids[edge.to], edge.weight};
  account.graph["duplicates"] = merge_repeats(edges, options.directed);
  account.graph["edges"] = edges.size();
  const GraphSize size = {ids.size(), edges.size()};
  const std::size_t nodes = account.vocabulary = selection.vocabulary.size();
  if (options.hold_out) {
    corpus.held_out = hold_out_edges(edges, nodes, options.seed);
    add_non_edges(corpus.held_out, edges, options.seed);
  }
  corpus.graph = make_graph(nodes, edges, options.directed, options.weighted);
  count_nodes(corpus.graph, ids, account);
  corpus.frequencies = node_frequencies(corpus.graph, options);
  corpus.vocabulary = std::move(selection.vocabulary);
  corpus.sources = std::move(tally.scan.sources);
  return size;
}

}  // namespace

Corpus read_graph(std::span<const Path> inputs, const GraphOptions& options,
                  const WordFilter& filter, const ReadContext& place, GraphSize& size) {
  Corpus whole = read_on_root(place, [&](Corpus& corpus) {
    size = fill_graph(corpus, inputs, options, filter, place.monitor);
  });
  size = Communicator(place.group).all_gather(size)[0];
  return whole;
}

}  // namespace firth
