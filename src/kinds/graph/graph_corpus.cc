#include "kinds/graph/graph_corpus.h"

#include <cmath>
#include <numeric>

#include "corpus/joint_selection.h"
#include "formats/edges.h"
#include "graph/hold_out.h"
#include "graph/walker.h"
#include "kinds/graph/graph_tables.h"
#include "kinds/graph/graph_update.h"
#include "kinds/graph/node_attributes.h"

namespace firth {
namespace {

// How often training meets each node as a target, in parts of about 10^12.
std::vector<std::uint64_t> node_frequencies(const Graph& graph, const AttributeLists& attributes,
                                            const GraphOptions& options, std::size_t threads) {
  std::vector<double> visits(graph.nodes());
  if (options.method == GraphMethod::kLine) {
    for (std::uint64_t arc = 0; arc < graph.targets.size(); ++arc)
      visits[graph.targets[arc]] += graph.weight(arc);
  } else {
    visits = Walker(graph, {}, {attributes.offsets, attributes.ids})
                 .expected_visits(options.walk_length.value(), threads);
  }
  const double scale = 1e12 / std::reduce(visits.begin(), visits.end());
  std::vector<std::uint64_t> frequencies(visits.size());
  std::ranges::transform(visits, frequencies.begin(), [&](double each) {
    return static_cast<std::uint64_t>(std::ceil(each * scale));
  });
  return frequencies;
}

// A node that --init alone has, whose frequency is 0, counts only if that model's edges are kept.
void count_nodes(const Graph& graph, std::span<const std::uint64_t> frequencies, bool all,
                 Account& account) {
  std::vector<bool> reached(graph.nodes());
  for (const Id target : graph.targets) reached[target] = true;
  account.graph["dead_ends"] = account.graph["isolated"] = 0;
  for (Id node = 0; node < graph.nodes(); ++node) {
    if ((all || frequencies[node] > 0) && graph[node].empty())
      ++account.graph[reached[node] ? "dead_ends" : "isolated"];
  }
  account.graph["nodes"] = graph.nodes() - (all ? 0 : std::ranges::count(frequencies, 0));
}

// The edges of all the ranks, in the input's order.
Edges all_gather_edges(Edges own, const Communicator& comm) {
  if (comm.size() == 1) return own;
  constexpr std::size_t kEdgesAtOnce = 1 << 18;
  const std::vector<std::size_t> sizes = comm.all_gather(own.size());
  Edges all(own.get_allocator());
  all.reserve(std::reduce(sizes.begin(), sizes.end()));
  for (std::size_t from = 0; from < comm.size(); ++from) {
    for (std::size_t first = 0; first < sizes[from]; first += kEdgesAtOnce) {
      Writer piece;
      if (from == comm.rank())
        piece.list(std::span(own).subspan(first, std::min(kEdgesAtOnce, own.size() - first)));
      const std::string message = comm.broadcast(piece.take(), from);
      std::ranges::copy(Reader(message).list<Edge>(), std::back_inserter(all));
    }
  }
  return all;
}

std::map<std::string, std::string> names_from_root(std::map<std::string, std::string> columns,
                                                   const Communicator& comm) {
  for (const char* const role : {"source", "target"}) columns[role] = comm.broadcast(columns[role]);
  return columns;
}

// Every rank reads the table, and the root adds the nodes that only it has.
AttributeTable add_attributed_nodes(const ReadRequest& request, const EdgeFormat& format,
                                    Vocabulary& nodes, const Communicator& comm) {
  if (format.attributes.empty()) return {};
  AttributeTable table = read_node_attributes(format.attributes, "node-column", format.node_column,
                                              format, request.context.monitor);
  // Attributes that the model knows can place a node by themselves.
  bool meets_graph =
      request.init != nullptr && request.init->account().graph.contains("attributes");
  for (Id id = 0; id < table.keys.size(); ++id) {
    const std::string_view key = table.keys[id];
    const bool is_old = request.init != nullptr && request.init->find(key);
    meets_graph = meets_graph || is_old || nodes.keys.find(key);
    if (comm.is_root()) nodes.add(key, 1);
  }
  if (!comm.any(meets_graph)) {
    fail<DataError>("{} describes no node of the graph; see --node-column",
                    format.attributes.string());
  }
  return table;
}

// Fills in the corpus's keys and the table, and returns this rank's edges between those keys.
Edges read_own_edges(Corpus& corpus, AttributeTable& table, const ReadRequest& request,
                     const GraphOptions& options, const Communicator& comm) {
  EdgeFormat format{options};
  if (request.init != nullptr && has_edges(*request.init)) follow_model(*request.init, format);
  RowTally tally(request.context.monitor, request.context.threads);
  Edges edges{ScratchAllocator<Edge>(request.context.scratch)};
  read_edges(divide_tables(request.inputs, options.encoding, comm), format, tally, edges);
  merge_scans(tally.scan, comm);
  tally.report_warnings();
  for (const Edge& edge : std::span(edges).first(std::min(edges.size(), kSampleRecords))) {
    const KeyTable& names = tally.scan.words.keys;
    corpus.sample.push_back({{std::string(names[edge.from])}, {std::string(names[edge.to])}});
  }
  Account& account = corpus.account = tally.scan.account;
  const auto erase = [&](auto is_bad) { return comm.all_reduce_sum(std::erase_if(edges, is_bad)); };
  if (const auto zeros = erase([](const Edge& edge) { return edge.weight == 0; }))
    account.dropped["zero_weight"] = zeros;
  account.graph["self_loops"] = erase([](const Edge& edge) { return edge.from == edge.to; });
  if (!comm.any(!edges.empty()))
    fail<DataError>("the input has no edge between two different nodes");

  // A file without a header leaves the names as they were.
  account.columns.merge(format.trained_columns);
  format.trained_columns = names_from_root(account.columns, comm);
  table = add_attributed_nodes(request, format, tally.scan.words, comm);

  Selection selection = select_by_hash(tally.scan.words, {}, request.filter, comm);
  const std::vector<Id>& ids = selection.new_ids;
  for (Edge& edge : edges) edge = {ids[edge.from], ids[edge.to], edge.weight};
  corpus.vocabulary = std::move(selection.vocabulary);
  corpus.frequencies = std::move(selection.frequencies);
  corpus.sources = std::move(tally.scan.sources);
  return edges;
}

// Some files say themselves that the graph has two sides.
void resolve_sides(const Edges& edges, const KeyTable& nodes, GraphOptions& options) {
  const auto stray = std::ranges::find_if(edges, [&](const Edge& edge) {
    const auto [first, second] = std::minmax({side_of(nodes[edge.from]), side_of(nodes[edge.to])});
    return first != Side::kLeft || second != Side::kRight;
  });
  if (options.bipartite && stray != edges.end()) {
    fail<DataError>("--bipartite: an edge joins {} and {}, which are on one side",
                    excerpt(nodes[stray->from]), excerpt(nodes[stray->to]));
  }
  options.bipartite = stray == edges.end();
}

// An update holds out only edges that its --init model has not seen.
void build_with_hold_out(Edges& edges, const Edges& kept, const GraphOptions& options,
                         const Communicator& comm, std::size_t threads, Corpus& corpus,
                         GraphData& data) {
  const std::size_t nodes = corpus.vocabulary.size();
  if (comm.is_root())
    data.whole = make_graph(nodes, edges, options.directed, options.weighted, threads);
  const std::vector<Edge> hidden = hold_out_edges(
      edges, nodes, 50'000, options.seed, [&](const Edge& edge) { return !has_edge(kept, edge); });
  if (hidden.empty()) fail<DataError>("--hold-out found no edge that both of its nodes can spare");
  corpus.graph = make_graph(nodes, edges, options.directed, options.weighted, threads);
  if (!comm.is_root()) return;
  corpus.held_out = with_non_edges(
      corpus.graph, hidden, sides_of(corpus.vocabulary.keys, options.bipartite), options.seed);
  if (corpus.held_out.empty())
    fail<DataError>("--hold-out needs pairs of nodes that no edge joins");
}

}  // namespace

Corpus read_graph(const ReadRequest& request, GraphOptions& options) {
  const Stopwatch stopwatch;
  const Communicator comm(request.context.group);
  const Monitor& monitor = request.context.monitor;
  const std::size_t threads = request.context.threads;
  Corpus corpus{.text = EncodedText(File::scratch(request.context.scratch))};
  AttributeTable table;
  Edges edges = all_gather_edges(read_own_edges(corpus, table, request, options, comm), comm);
  const KeyTable& nodes = corpus.vocabulary.keys;
  Account& account = corpus.account;
  account.vocabulary = nodes.size();
  account.graph["duplicates"] = merge_repeats(edges, options.directed, threads);

  const Edges kept = edges_to_keep(edges, nodes, options, request.init, monitor);
  const ModelFile* const updated = kept.empty() ? nullptr : request.init;
  GraphData data = {.attributes = {nodes, table, updated}};
  if (!options.attributes.empty() && data.attributes.keys.size() == 0)
    warn(monitor, "no two nodes share an attribute, so --attributes has no effect");
  if (data.attributes.keys.size() > 0) account.graph["attributes"] = data.attributes.keys.size();
  if (updated != nullptr) {
    const Edges input = edges;
    edges.insert(edges.end(), kept.begin(), kept.end());
    merge_repeats(edges, options.directed, threads);
    account.graph["new_edges"] = edges.size() - kept.size();
    account.graph["new_nodes"] = nodes.size() - updated->size();
    if (can_walk_only_changes(options, *updated))
      data.walk_shares = walk_shares(input, edges, nodes, data.attributes, *updated);
  }
  account.graph["edges"] = edges.size();
  resolve_sides(edges, nodes, options);

  if (options.hold_out) {
    build_with_hold_out(edges, kept, options, comm, threads, corpus, data);
  } else {
    corpus.graph = make_graph(nodes.size(), edges, options.directed, options.weighted, threads);
  }
  count_nodes(corpus.graph, corpus.frequencies, updated != nullptr, account);
  corpus.frequencies = node_frequencies(corpus.graph, data.attributes.lists, options, threads);
  corpus.of_kind = std::make_shared<const GraphData>(std::move(data));
  account.seconds.read = stopwatch.seconds();
  return corpus;
}

}  // namespace firth
