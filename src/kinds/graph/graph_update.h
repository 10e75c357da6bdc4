// Training with --init on only the new edges. They join those that the model keeps, new nodes start
// beside their neighbours, and walks start where the graph has changed.
#pragma once

#include "embed/model_spec.h"
#include "model/key_attributes.h"

namespace firth {

// Takes what the options leave open from a model that has edges, unless they are to be dropped.
void inherit_graph_options(GraphOptions& options, const ModelFile* init);

// The edges of --init that the input's are to join, between `nodes`. This sets `keep_edges`, and
// warns if the update may go wrong. Both lists are as `merge_repeats` leaves them.
Edges edges_to_keep(const Edges& input, const KeyTable& nodes, GraphOptions& options,
                    const ModelFile* init, const Monitor& monitor);

// Whether `edges`, which are as `merge_repeats` leaves them, have one between the same ends.
bool has_edge(const Edges& edges, const Edge& edge);

// Whether the model has AdaGrad's sums, which hold its rows steady, and this run can use them.
// Otherwise an update walks the whole graph.
bool can_walk_only_changes(const GraphOptions& options, const ModelFile& init);

// For each node, the part of its edges that are new; or 1, if it is untrained or has new
// attributes.
std::vector<float> walk_shares(const Edges& input, const Edges& all, const KeyTable& nodes,
                               const KeyAttributes& attributes, const ModelFile& init);

// Gives the spec's tensors their `continuation`.
void continue_from(const ModelFile& init, const Corpus& corpus, const KeyAttributes& attributes,
                   const GraphOptions& options, ModelSpec& spec);

}  // namespace firth
