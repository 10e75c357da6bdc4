#include "embed/walks.h"

namespace firth {
namespace {

std::vector<Id> nodes_with_arcs(const Graph& graph) {
  std::vector<Id> nodes = order_by_community(graph);
  std::erase_if(nodes, [&](Id node) { return graph[node].empty(); });
  return nodes;
}

}  // namespace

Walks::Walks(const Corpus& corpus, const GraphOptions& options, const Recipe& recipe,
             const Group& group)
    : walker_(corpus.graph, options.p.value_or(1), options.q.value_or(1)),
      windows_(corpus.frequencies, recipe),
      starts_(nodes_with_arcs(corpus.graph)),
      walks_(options.walks.value()),
      length_(options.walk_length.value()),
      per_block_(divide_up(block_length(recipe), length_)),
      blocks_(divide_up(starts_.size() * walks_, per_block_)),
      own_(share_of(blocks_, group.rank(), group.size())) {}

// Walks go round a block's worth of nodes until each has had its number, and then on to the next
// nodes. So a rank's walks start in a few communities.
Id Walks::start_of(std::uint64_t walk) const {
  const std::size_t first = walk / (per_block_ * walks_) * per_block_;
  return starts_[first + (walk - first * walks_) % std::min(per_block_, starts_.size() - first)];
}

void Walks::arrange(Plan& plan, Random& random) const {
  const std::uint64_t first = plan.task.block * per_block_;
  const std::size_t count = std::min<std::uint64_t>(per_block_, starts_.size() * walks_ - first);
  plan.inputs.assign(count * (length_ + 1), kEndOfRecord);
  for (std::size_t i = 0; i < count; ++i) plan.inputs[i * (length_ + 1)] = start_of(first + i);
  walker_.walk(plan.inputs, length_, random);
  windows_.arrange(plan, {0, plan.inputs.size()}, random);
}

}  // namespace firth
