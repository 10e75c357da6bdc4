// What a graph's model keeps beside its vectors: its edges, for predicting links and for updates.
#pragma once

#include "formats/edge_list.h"
#include "graph/graph.h"
#include "model/model_file.h"

namespace firth {

// The graph must outlive the draft.
void add_graph_tensors(const Graph& graph, ModelDraft& draft);

// False for a model of another kind, or of the first release.
bool has_edges(const ModelFile& model);

// Held-out edges included. Throws if the model has none.
Graph stored_graph(const ModelFile& model, const ScratchAllocator<Id>& scratch = {});

GraphOptions stored_graph_options(const ModelFile& model);

// Tells the format of the model's columns and nodes. The model must outlive it.
void follow_model(const ModelFile& model, EdgeFormat& format);

// How to read further edges, or pairs of nodes, for the model.
EdgeFormat edge_format(const ModelFile& model, const InputOptions& input,
                       const std::string& source_column, const std::string& target_column);

}  // namespace firth
