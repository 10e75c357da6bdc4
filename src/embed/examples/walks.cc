#include "embed/examples/walks.h"

namespace firth {
namespace {

// Where nodes have shares of the walks, a whole share is this many places in the list of starts.
constexpr std::size_t kStartsPerShare = 16;

// `places` is how often a node with a whole share is listed. What rounding adds to one node's
// places, it takes from the next.
std::vector<Id> list_starts(const Graph& graph, const Walker& walker, const WalkSettings& settings,
                            double places) {
  const std::span<const float> shares = settings.shares;
  std::vector<Id> nodes = settings.by_community ? order_by_community(graph) : shuffled_nodes(graph);
  std::erase_if(nodes, [&](Id node) { return !walker.can_leave(node); });
  const auto has_share = [&](Id node) { return !shares.empty() && shares[node] > 0; };
  if (std::ranges::none_of(nodes, has_share)) return nodes;
  std::vector<Id> starts;
  double due = 0;
  for (const Id node : nodes) {
    for (due += places * shares[node]; due > 0; --due) starts.push_back(node);
  }
  Random(0, Stream::kNodeOrder).shuffle(std::span(starts));
  return starts;
}

}  // namespace

Walks::Walks(const Corpus& corpus, const WalkSettings& settings, const Hyperparameters& hyper,
             const Group& group)
    : graph_(corpus.graph),
      walker_(corpus.graph, settings.bias, settings.attributes),
      windows_(corpus.frequencies, hyper),
      walks_(divide_up(settings.walks, settings.shares.empty() ? 1 : kStartsPerShare)),
      starts_(list_starts(corpus.graph, walker_, settings,
                          static_cast<double>(settings.walks) / static_cast<double>(walks_))),
      length_(settings.length),
      per_block_(divide_up(block_length(hyper), length_)),
      blocks_(divide_up(starts_.size() * walks_, per_block_)),
      own_(even_part(blocks_, group.rank(), group.size())) {}

// The start nodes are taken in groups of one block's walks. All the walks
// of a group come before those of the next, so if they are in order of community, a rank's walks
// start in a few.
Id Walks::start_of(std::uint64_t walk) const {
  const std::size_t first = walk / (per_block_ * walks_) * per_block_;
  return starts_[first + (walk - first * walks_) % std::min(per_block_, starts_.size() - first)];
}

Range Walks::walks_of(std::size_t block) const {
  return Range{block * per_block_, (block + 1) * per_block_}.intersect(
      {0, starts_.size() * walks_});
}

void Walks::make_examples(ExampleBatch& batch, Random& random) const {
  const Range walks = walks_of(batch.task.block);
  batch.inputs.assign(walks.size() * (length_ + 1), kEndOfRecord);
  for (std::size_t i = 0; i < walks.size(); ++i)
    batch.inputs[i * (length_ + 1)] = start_of(walks.first + i);
  walker_.walk(batch.inputs, length_, random);
  windows_.make_examples(batch, {0, batch.inputs.size()}, random);
}

std::optional<GpuLoader> Walks::gpu_loader(gpu::VectorJob& job, gpu::Memory& memory) const {
  if (walker_.has_attributes()) return std::nullopt;
  job.source = gpu::Source::kWalks;
  job.walk_length = length_;
  job.per_piece = divide_up(gpu::kPiece, length_);
  job.transitions = walker_.transitions();
  job.transitions.offsets = memory.copy(graph_.offsets);
  job.transitions.targets = memory.copy(graph_.targets);
  job.transitions.weights = memory.copy(graph_.weights);
  job.transitions.running_weights =
      memory.copy(std::span(job.transitions.running_weights, graph_.weights.size()));
  const auto describe = [this](std::size_t block, const GpuLoader::Stage& stage) {
    const Range walks = walks_of(block);
    std::vector<Id> starts(walks.size());
    for (std::size_t i = 0; i < starts.size(); ++i) starts[i] = start_of(walks.first + i);
    return gpu::Block{.keys = stage(starts), .last = walks.size(), .origin = walks.first};
  };
  return GpuLoader{per_block_, describe};
}

}  // namespace firth
