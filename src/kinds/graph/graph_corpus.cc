#include "kinds/graph/graph_corpus.h"

#include <cmath>
#include <numeric>

#include "corpus/joint_selection.h"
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

// Only the input's own nodes count, not those that --init alone has, whose frequency is 0.
std::uint64_t count_nodes(const Graph& graph, std::span<const std::uint64_t> frequencies,
                          Account& account) {
  std::vector<bool> reached(graph.nodes());
  for (const Id target : graph.targets) reached[target] = true;
  account.graph["dead_ends"] = account.graph["isolated"] = 0;
  for (Id node = 0; node < graph.nodes(); ++node) {
    if (frequencies[node] > 0 && graph[node].empty())
      ++account.graph[reached[node] ? "dead_ends" : "isolated"];
  }
  return account.graph["nodes"] = graph.nodes() - std::ranges::count(frequencies, 0);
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

// Fills in the corpus's keys, and returns this rank's edges between them.
Edges read_own_edges(Corpus& corpus, std::span<const Path> inputs, const GraphOptions& options,
                     const WordFilter& filter, const ReadContext& place, const Communicator& comm) {
  RowTally tally(place.monitor);
  Edges edges{ScratchAllocator<Edge>(place.scratch)};
  read_edges(divide_tables(inputs, options.encoding, comm), options, tally, edges);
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

  Selection selection = select_by_hash(tally.scan.words, {}, filter, comm);
  const std::vector<Id>& ids = selection.new_ids;
  for (Edge& edge : edges) edge = {ids[edge.from], ids[edge.to], edge.weight};
  corpus.vocabulary = std::move(selection.vocabulary);
  corpus.frequencies = std::move(selection.frequencies);
  corpus.sources = std::move(tally.scan.sources);
  return edges;
}

}  // namespace

Corpus read_graph(std::span<const Path> inputs, const GraphOptions& options,
                  const WordFilter& filter, const ReadContext& place, GraphSize& size) {
  const Stopwatch stopwatch;
  const Communicator comm(place.group);
  Corpus corpus{.text = EncodedText(File::scratch(place.scratch))};
  Edges edges =
      all_gather_edges(read_own_edges(corpus, inputs, options, filter, place, comm), comm);
  Account& account = corpus.account;
  account.graph["duplicates"] = merge_repeats(edges, options.directed);
  size.edges = account.graph["edges"] = edges.size();
  const std::size_t nodes = account.vocabulary = corpus.vocabulary.size();
  if (options.hold_out) {
    std::vector<Id> ends = hold_out_edges(edges, nodes, options.seed);
    if (comm.is_root())
      add_non_edges(corpus.held_out = std::move(ends), edges, nodes, options.seed);
  }
  corpus.graph = make_graph(nodes, edges, options.directed, options.weighted);
  size.nodes = count_nodes(corpus.graph, corpus.frequencies, account);
  corpus.frequencies = node_frequencies(corpus.graph, options);
  account.seconds.read = stopwatch.seconds();
  return corpus;
}

}  // namespace firth
