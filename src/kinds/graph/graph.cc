// Node embeddings, by DeepWalk, node2vec, node2vec+ or LINE.

#include <cmath>

#include "embed/examples/edge_samples.h"
#include "embed/examples/walks.h"
#include "kinds/graph/graph_corpus.h"
#include "kinds/graph/graph_tables.h"
#include "kinds/graph/graph_update.h"
#include "kinds/graph/line_orders.h"
#include "kinds/graph/link_lists.h"
#include "kinds/graph/link_model.h"
#include "kinds/graph/link_pairs.h"
#include "kinds/graph/link_scores.h"
#include "kinds/graph/node_inferrer.h"
#include "kinds/vector_kind.h"

namespace firth {
namespace {

constexpr Rates kLineRates = {0.025, 0.025, 0.05};
const std::string kWalkSharesTensor = "state.walk_shares";

// More walks mean more steps over the same graph, so the rate falls with them, or it would overfit.
Rates walk_rates(const GraphOptions& options) {
  const double visits = static_cast<double>(options.walks.value() * options.walk_length.value()) *
                        static_cast<double>(options.epochs);
  const double scale = std::clamp(std::pow(800 / visits, 0.75), 0.1, 2.0);
  return {std::min(0.04 * scale, 0.04), std::min(0.025 * scale, 0.025), 0.095 * scale};
}

// A checkpoint has this section unless its blocks of walks follow the communities.
const std::string kShuffledStarts = "shuffled_starts";

void refuse_if(bool given, std::string_view flags, std::string_view method) {
  if (given) fail<OptionError>("{} only with --method {}", flags, method);
}

void add_walks(const GraphOptions& options, const Corpus& corpus, const GraphData& data,
               bool by_community, const Group& group, ModelSpec& spec) {
  const WalkSettings walks = {
      static_cast<std::uint64_t>(options.walks.value()),
      static_cast<std::size_t>(options.walk_length.value()),
      {options.p.value_or(1), options.q.value_or(1), options.method == GraphMethod::kNode2vecPlus},
      {data.attributes.lists.offsets, data.attributes.lists.ids},
      data.walk_shares,
      by_community};
  spec.examples = std::make_unique<Walks>(corpus, walks, spec.hyper, group);
  if (data.attributes.keys.size() > 0) spec.name = "nodes with attributes";
  if (by_community) return;
  spec.add_state = [](ModelDraft& draft) {
    draft.metadata[kShuffledStarts] = "{}";
    draft.require_version(2);
  };
}

// A resumed run gets its walks in `extend`, since they depend on the checkpoint.
ModelSpec walk_spec(const GraphOptions& options, const Corpus& corpus, const Group& group) {
  ModelSpec spec = word2vec_spec(corpus, {options, options}, group);
  // Ranks walk in different communities, so their replicas drift apart sooner than words' do.
  for (TableSpec& table : spec.tables) {
    table.steps_per_use *= 8;
    table.tensors[0].keeps_squares = true;
  }
  if (const auto* const data = std::any_cast<SharedGraphData>(&corpus.of_kind))
    add_walks(options, corpus, **data, group.size() > 1, group, spec);
  spec.why_untrained = "nodes are isolated, or no walk met them";
  return spec;
}

SharedGraphData graph_data_of(const TrainerRequest& request) {
  if (request.checkpoint == nullptr) return std::any_cast<SharedGraphData>(request.corpus.of_kind);
  const ModelFile& checkpoint = *request.checkpoint;
  GraphData data = {.attributes = KeyAttributes(checkpoint)};
  if (has_edges(checkpoint) && !request.corpus.held_out.empty())
    data.whole = stored_graph(checkpoint, request.corpus.graph.targets.get_allocator());
  if (checkpoint.has(kWalkSharesTensor)) {
    const auto shares = checkpoint.table<float>(kWalkSharesTensor, checkpoint.size()).all();
    if (!std::ranges::all_of(shares, [](float share) { return share >= 0 && share <= 1; }))
      checkpoint.fail_damaged("its shares of the walks are out of range");
    data.walk_shares.assign(shares.begin(), shares.end());
  }
  return std::make_shared<const GraphData>(std::move(data));
}

// `links` is the link model of an earlier run, or empty.
void keep_in_model(const SharedGraphData& data, const Graph& trained, const std::string& links,
                   ModelSpec& spec) {
  spec.add_tensors = [=, &trained, others = spec.add_tensors](ModelDraft& draft,
                                                              const OpenTensor& open) {
    if (others) others(draft, open);
    add_graph_tensors(data->whole ? *data->whole : trained, draft);
    data->attributes.add_tensors(draft);
    if (!links.empty()) draft.metadata[kLinksSection] = links;
  };
  spec.add_state = [=, others = spec.add_state](ModelDraft& draft) {
    if (others) others(draft);
    if (!data->walk_shares.empty())
      draft.tensors.push_back(tensor_of(kWalkSharesTensor, std::span(data->walk_shares)));
    if (!data->walk_shares.empty() || data->attributes.keys.size() > 0) draft.require_version(2);
  };
}

ModelSpec line_spec(const GraphOptions& options, const Corpus& corpus, const Group& group) {
  const Order order = options.order.value();
  Hyperparameters hyper(options, options);
  hyper.window = 8;      // LINE has none, and this only says how far ahead the kernel prefetches.
  hyper.average = true;  // A step has one input, and averaging it is the faster path of the kernel.
  if (order == Order::kBoth) hyper.dim /= 2;
  ModelSpec spec = word2vec_spec(corpus, hyper, group);
  spec.tables[kInputTable].steps_per_use = 1;
  spec.tables[kInputTable].tensors[0].spread = initial_spread(options.dim.value(), false);
  if (order == Order::kBoth) split_into_orders(spec);
  if (order == Order::kFirst) spec.tables[kOutputTable].tensors.clear();
  spec.examples = std::make_unique<EdgeSamples>(corpus.graph, order, options.edge_samples.value(),
                                                hyper.negative, group);
  spec.why_untrained = "nodes were in no drawn edge; the second order needs one that leaves them";
  return spec;
}

class GraphKind final : public VectorKind {
 public:
  GraphKind()
      : VectorKind(
            {.name = "graph",
             .defaults = GraphOptions(),
             .input = InputType::kEdges,
             .keys = KeyType::kIds,
             .summary = "Learn node embeddings (DeepWalk, node2vec, LINE), and predict links",
             .example = "firth train graph edges.txt -o nodes.firth --method node2vec --q 0.5",
             .input_help = "A list with the two nodes of an edge on each line",
             .title = "Node vectors",
             .key_noun = "nodes"}) {}

  OptionList flags(ModelOptions& any) const override {
    auto& options = std::get<GraphOptions>(any);
    Option keep_edges = choice("keep-edges", options.keep_edges, {"no", "yes"},
                               "Add the input to the edges of --init, or take it for the whole "
                               "graph (default: yes, unless it repeats most of them)");
    keep_edges.placeholder = "yes|no";
    const OptionList own = {
        choice("method", options.method, {"deepwalk", "node2vec", "line", "node2vec+"},
               "deepwalk learns from uniform random walks, node2vec from walks biased by --p and "
               "--q, and line from single edges; node2vec+ is node2vec for weighted graphs"),
        choice("input-format", options.input_format, {"edges", "adjacency"},
               "Whether a line holds one edge, or a node and all its neighbours (default: "
               "adjacency for *.adjlist, else edges)"),
        encoding_option(options.encoding),
        option("directed", options.directed,
               "An edge leads only from its first node to its second"),
        option(
            "bipartite", options.bipartite,
            "The two columns are different kinds of node, which get the keys left:ID and right:ID"),
        option("weighted", options.weighted,
               "Read the edges' weights from the column weight, or else the third"),
        option(
            "source-column", options.source_column, "NAME",
            "The column of the edges' first nodes, by name or by number from 1 (default: a usual "
            "name, such as source; else 1)"),
        option("target-column", options.target_column, "NAME",
               "The column of the edges' second nodes (default: a usual name, such as target; else "
               "2)"),
        option("weight-column", options.weight_column, "NAME",
               "The column of the edges' weights; it implies --weighted"),
        option("attributes", options.attributes, "FILE",
               "A table of nodes with their categories, tags or titles"),
        option("node-column", options.node_column, "NAME",
               "The column of nodes in that table (default: node or id, or as for either end of an "
               "edge)"),
        option("walks", options.walks, {1, 1'000'000}, "Walks from each node (default: 80)"),
        option("walk-length", options.walk_length, {2, 100'000}, "Nodes in a walk (default: 40)"),
        option("p", options.p, {1e-6, 1e6},
               "node2vec's return parameter: a step back to the previous node weighs 1/p (default: "
               "1)"),
        option("q", options.q, {1e-6, 1e6},
               "node2vec's in-out parameter: a step away from the previous node weighs 1/q "
               "(default: 1)"),
        choice("order", options.order, {"1", "2", "both"},
               "LINE: order 1 makes joined nodes alike, and 2 nodes with the same neighbours; both "
               "gives each order half of the vector (default: both)"),
        option(
            "edge-samples", options.edge_samples, {1, 1e13},
            "LINE: edges drawn for each order (default: 100 for each edge, and 100,000 at least)"),
        option("hold-out", options.hold_out,
               "Train without a tenth of the edges, and fit and score the link model on them"),
    };
    OptionList vectors = vector_options(options, "128", "0.001, or 10 / nodes if that is more",
                                        "sgd for line, else adagrad");
    std::ranges::find(vectors, "window", &Option::name)->help += "; line has none";
    return own + table_options(options.separator, options.header, options.quoting) + vectors +
           start_options(options) + OptionList{keep_edges};
  }

  void suit_run(ModelOptions& any, const RunOptions& run,
                const Monitor& /*monitor*/) const override {
    for (const Path& output : {run.output, run.checkpoint})
      check_distinct(output, std::get<GraphOptions>(any).attributes);
  }

  void resolve_defaults(ModelOptions& any, const ModelFile* init) const override {
    auto& options = std::get<GraphOptions>(any);
    check_init(init);
    options.weighted = options.weighted || !options.weight_column.empty();
    inherit_graph_options(options, init);
    if (options.attributes.empty() && !options.node_column.empty())
      fail<OptionError>("--node-column applies only with --attributes");
    if (options.method == GraphMethod::kNode2vecPlus && !options.weighted)
      fail<OptionError>("--method node2vec+ differs from node2vec only by weights; add --weighted");
    if (options.method == GraphMethod::kNode2vec || options.method == GraphMethod::kNode2vecPlus) {
      options.p = options.p.value_or(1);
      options.q = options.q.value_or(1);
    } else {
      refuse_if(options.p || options.q, advice("--p and --q apply"), "node2vec");
    }
    if (options.method != GraphMethod::kLine) {
      refuse_if(options.order || options.edge_samples, advice("--order and --edge-samples apply"),
                "line");
      options.walks = options.walks.value_or(80);
      options.walk_length = options.walk_length.value_or(40);
      options.optimizer = options.optimizer.value_or(Optimizer::kAdagrad);
      resolve_vector_defaults(options, init, 128, walk_rates(options));
      return;
    }
    refuse_if(options.walks || options.walk_length || options.subsample > 0,
              advice("--walks, --walk-length and --subsample apply"), "deepwalk or node2vec");
    refuse_if(!options.attributes.empty(), advice("--attributes applies"), "deepwalk or node2vec");
    resolve_vector_defaults(options, init, 128, kLineRates);
    options.subsample = 0;
    options.order = options.order.value_or(Order::kBoth);
    if (options.hierarchical && options.order != Order::kSecond)
      fail<OptionError>("LINE's first order has no hierarchical softmax; add --order 2");
    if (options.order == Order::kBoth && options.dim.value() % 2 != 0)
      fail<OptionError>("--order both halves the vector, so --dim must be even, not {}",
                        *options.dim);
  }

  void check_run(const ModelOptions& any, const RunOptions& run,
                 const Resources& resources) const override {
    VectorKind::check_run(any, run, resources);
    if (run.device == Device::kCuda && !std::get<GraphOptions>(any).attributes.empty())
      fail<OptionError>("--device cuda cannot train nodes with --attributes; use --device cpu");
  }

  Corpus read(ModelOptions& any, const ReadRequest& request) const override {
    auto& options = std::get<GraphOptions>(any);
    Corpus corpus = read_graph(request, options);
    const std::map<std::string, std::uint64_t>& size = corpus.account.graph;
    if (!options.subsample)
      options.subsample = std::clamp(10 / static_cast<double>(size.at("nodes")), 1e-3, 1.0);
    if (options.method == GraphMethod::kLine && !options.edge_samples)
      options.edge_samples = std::max<std::uint64_t>(100 * size.at("edges"), 100'000);
    return corpus;
  }

  std::optional<Split> text_split() const override { return std::nullopt; }

  ModelSpec describe(const ModelOptions& any, const Corpus& corpus,
                     const Group& group) const override {
    const auto& options = std::get<GraphOptions>(any);
    return options.method == GraphMethod::kLine ? line_spec(options, corpus, group)
                                                : walk_spec(options, corpus, group);
  }

  void extend(ModelSpec& spec, const ModelOptions& any,
              const TrainerRequest& request) const override {
    const auto& options = std::get<GraphOptions>(any);
    const SharedGraphData data = graph_data_of(request);
    if (!spec.examples) {
      add_walks(options, request.corpus, *data,
                !request.checkpoint->metadata().contains(kShuffledStarts), request.resources.group,
                spec);
    }
    const ModelFile* earlier = request.checkpoint;
    if (request.init != nullptr && options.keep_edges == true) {
      earlier = request.init;
      continue_from(*earlier, request.corpus, data->attributes, options, spec);
    }
    const bool has_links = earlier != nullptr && earlier->metadata().contains(kLinksSection);
    keep_in_model(data, request.corpus.graph,
                  has_links ? earlier->metadata().at(kLinksSection) : "", spec);
  }

  HeldOutResult use_held_out(const ModelFile& model, const Corpus& corpus,
                             std::size_t threads) const override {
    return fit_and_score_links(model, corpus, threads);
  }

  bool holds_out_only_new_rows(const ModelOptions& options) const override {
    return std::get<GraphOptions>(options).keep_edges == true;
  }

  std::uint64_t held_out_bytes(const Corpus& corpus, std::size_t /*dim*/) const override {
    return corpus.held_out.size() * padded<float>(kLinkFeatures) * sizeof(float);
  }

  std::unique_ptr<Inferrer> make_inferrer(const ModelFile& model,
                                          const InferOptions& options) const override {
    return make_node_inferrer(model, options);
  }

  Account predict_links(const ModelFile& model, const std::vector<Path>& inputs,
                        const PredictOptions& options, const Monitor& monitor,
                        const TakePrediction& take) const override {
    return score_node_pairs(model, inputs, options, monitor, take);
  }

  Account recommend(const RecommendRequest& request, const TakeList& take) const override {
    return recommend_links(request, take);
  }
};

}  // namespace

const Kind& kind_for(const GraphOptions& /*options*/) {
  static const GraphKind kKind;
  return kKind;
}

}  // namespace firth
