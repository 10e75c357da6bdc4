// Vectors for nodes that a model has not trained, from those of their neighbours and of the nodes
// that share their attributes.
#pragma once

#include "embed/model_spec.h"
#include "formats/attributes.h"
#include "graph/attribute_steps.h"
#include "graph/sides.h"

namespace firth {

// A model's graph with more nodes and edges.
struct GrownGraph {
  // `arcs` must outlive this.
  GrownGraph(const Graph& arcs, const KeyTable& nodes, const AttributeLists& lists,
             const GraphOptions& options, const ModelFile& model);

  std::optional<Graph> both_ways;  // If the arcs are directed.
  const Graph& graph;              // Undirected.
  AttributeSteps attributes;
  std::vector<Side> sides;  // Or empty.
  // For each node, its row in the model; or none, if it is new or untrained.
  std::vector<std::optional<Id>> rows;
};

// Of each node without a row, if some path leads from it to one with a row. `table` is any of the
// model's that has a row for each key.
Continuation place_new_nodes(const GrownGraph& grown, const TensorView<float>& table);

}  // namespace firth
