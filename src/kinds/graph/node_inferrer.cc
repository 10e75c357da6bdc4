#include "kinds/graph/node_inferrer.h"

#include "formats/edges.h"
#include "kinds/graph/graph_tables.h"
#include "kinds/graph/new_nodes.h"
#include "kinds/graph/node_attributes.h"
#include "model/key_attributes.h"
#include "model/vector_tables.h"

namespace firth {
namespace {

class NodeInferrer final : public Inferrer {
 public:
  NodeInferrer(const ModelFile& model, InferOptions options)
      : Inferrer(model, options, "dim", vector_table(model).width()),
        model_(model),
        options_(std::move(options)) {
    refuse_gpu_inference(options_);
  }

  std::optional<Account> infer_keys(const std::vector<Path>& inputs, const Monitor& monitor,
                                    const TakeRows& take) override {
    const GraphOptions trained = stored_graph_options(model_);
    Edges edges =
        edges_of(stored_graph(model_, ScratchAllocator<Id>(default_scratch({}))), trained.directed);
    EdgeFormat format =
        edge_format(model_, options_, options_.source_column, options_.target_column);
    format.directed = trained.directed;
    format.weight_column = options_.weight_column;
    format.weighted = trained.weighted || !format.weight_column.empty();

    // The model's nodes keep their numbers, and the new ones follow in the inputs' order.
    RowTally tally(monitor);
    for (Id node = 0; node < model_.size(); ++node) tally.scan.words.add(model_.key(node), 0);
    if (tally.scan.words.size() != model_.size()) model_.fail_damaged("two of its keys are alike");
    read_edges(divide_tables(inputs, format.encoding, Communicator(Group())), format, tally, edges);
    tally.report_warnings();
    const AttributeTable table = read_table(format, monitor);
    for (Id key = 0; key < table.keys.size(); ++key) tally.scan.words.add(table.keys[key], 1);

    const Vocabulary& nodes = tally.scan.words;
    std::erase_if(edges, [](const Edge& edge) { return edge.weight == 0 || edge.from == edge.to; });
    merge_repeats(edges, format.directed);
    const Graph arcs = make_graph(nodes.size(), edges, format.directed, format.weighted);
    const GrownGraph grown(arcs, nodes.keys, KeyAttributes(nodes.keys, table, &model_).lists,
                           format, model_);
    Account account = tally.scan.account;
    hand_on(nodes, grown, take, account);
    if (account.graph["new_nodes"] == 0)
      warn(monitor, "the model already has all the input's nodes, so there is none to infer");
    if (account.graph["unplaced"] > 0) {
      warn(monitor, "the vector is zero for {} of {}, with no path to a trained one",
           account.graph["unplaced"], plural(account.graph["new_nodes"], "new node"));
    }
    return account;
  }

  void infer(Documents /*all*/, std::size_t /*first*/, std::span<InferredRow> /*rows*/) override {
    fail<DataError>("{} is a model of a graph, which infers from edges, not from a text",
                    model_.name());
  }

 private:
  AttributeTable read_table(const EdgeFormat& format, const Monitor& monitor) const {
    if (options_.attributes.empty()) return {};
    if (KeyAttributes(model_).keys.size() == 0)
      fail<OptionError>("{} was trained without --attributes; leave them out", model_.name());
    AttributeTable table =
        read_node_attributes(options_.attributes, "id-column", options_.id_column, format, monitor);
    // An attribute that only new nodes have leads to no vector. As if one had it, it is left out.
    std::ranges::fill(table.attributes.counts, 1);
    const StoredKeys known = stored_attributes(model_);
    const auto is_known = [&](Id id) { return known.find(table.attributes.keys[id]).has_value(); };
    if (std::ranges::none_of(table.lists.ids, is_known)) {
      warn(monitor, "{} has no attribute that the model knows, such as {}; see its columns' names",
           options_.attributes.string(), excerpt(known[0]));
    }
    return table;
  }

  // A row for each node of the inputs that has no trained vector.
  void hand_on(const Vocabulary& nodes, const GrownGraph& grown, const TakeRows& take,
               Account& account) const {
    const Continuation placed = place_new_nodes(grown, vector_table(model_));
    std::vector<std::span<const float>> vectors(nodes.size());
    for (std::size_t i = 0; i < placed.new_rows.size(); ++i)
      vectors[placed.new_rows[i]] = std::span(placed.values).subspan(i * width, width);
    const std::vector<float> zeros(width);
    std::vector<InferredRow> rows;
    for (Id node = 0; node < nodes.size(); ++node) {
      if (grown.rows[node] || nodes.counts[node] == 0) continue;
      InferredRow& row = rows.emplace_back();
      row.id = nodes.keys[node];
      row.set_vector(vectors[node].empty() ? zeros : vectors[node]);
      ++account.graph["new_nodes"];
      account.graph["unplaced"] += row.empty ? 1 : 0;
      if (rows.size() == 1024) take(std::exchange(rows, {}));
    }
    take(rows);
  }

  const ModelFile& model_;
  InferOptions options_;
};

}  // namespace

std::unique_ptr<Inferrer> make_node_inferrer(const ModelFile& model, const InferOptions& options) {
  return std::make_unique<NodeInferrer>(model, options);
}

}  // namespace firth
