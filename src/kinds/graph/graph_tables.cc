#include "kinds/graph/graph_tables.h"

#include "kinds/list.h"

namespace firth {
namespace {

const std::string kArcOffsets = "graph.offsets";
const std::string kArcTargets = "graph.targets";
const std::string kArcWeights = "graph.weights";

template <class T, class Allocator>
void copy_tensor(const ModelFile& model, const std::string& name, std::vector<T, Allocator>& to) {
  const std::span<const T> stored = model.view<T>(name).all();
  to.assign(stored.begin(), stored.end());
}

}  // namespace

void add_graph_tensors(const Graph& graph, ModelDraft& draft) {
  draft.tensors.push_back(tensor_of(kArcOffsets, std::span(graph.offsets)));
  draft.tensors.push_back(tensor_of(kArcTargets, std::span(graph.targets)));
  if (!graph.weights.empty())
    draft.tensors.push_back(tensor_of(kArcWeights, std::span(graph.weights)));
}

bool has_edges(const ModelFile& model) { return model.has(kArcOffsets); }

Graph stored_graph(const ModelFile& model, const ScratchAllocator<Id>& scratch) {
  if (!has_edges(model)) {
    fail<DataError>(
        "{} is from a release that did not keep the edges; train on all of them again, with this "
        "model as --init",
        model.name());
  }
  Graph graph = Graph::in_scratch(scratch);
  copy_tensor(model, kArcOffsets, graph.offsets);
  copy_tensor(model, kArcTargets, graph.targets);
  if (model.has(kArcWeights)) copy_tensor(model, kArcWeights, graph.weights);
  if (!graph.is_sound(model.size())) model.fail_damaged("its edges do not fit its keys");
  return graph;
}

GraphOptions stored_graph_options(const ModelFile& model) {
  const ModelOptions options = stored_options(model);
  if (!std::holds_alternative<GraphOptions>(options)) model.fail_damaged("it is of no graph");
  return std::get<GraphOptions>(options);
}

void follow_model(const ModelFile& model, EdgeFormat& format) {
  format.trained_columns = model.account().columns;
  format.is_trained_node = [&model](std::string_view key) { return model.find(key).has_value(); };
}

EdgeFormat edge_format(const ModelFile& model, const InputOptions& input,
                       const std::string& source_column, const std::string& target_column) {
  if (input.input_format || !input.text_column.empty() || !input.vocab.empty()) {
    fail<OptionError>("--input-format, --text-column and --vocab are for texts, and {} is a graph",
                      model.name());
  }
  EdgeFormat format;
  format.bipartite = stored_graph_options(model).bipartite;
  follow_model(model, format);
  format.encoding = input.encoding;
  format.separator = input.separator;
  format.header = input.header;
  format.quoting = input.quoting;
  format.source_column = source_column;
  format.target_column = target_column;
  return format;
}

}  // namespace firth
