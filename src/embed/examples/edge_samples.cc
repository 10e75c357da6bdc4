#include "embed/examples/edge_samples.h"

namespace firth {
namespace {

std::size_t samples_per_block(std::size_t negatives) {
  return std::min<std::size_t>(8192, (1 << 20) / (1 + negatives));
}

}  // namespace

EdgeSamples::EdgeSamples(const Graph& graph, Order order, std::uint64_t samples,
                         std::size_t negatives, const Group& group)
    : sampler_(graph),
      nodes_(graph.nodes()),
      order_(order),
      orders_(order_ == Order::kBoth ? 2 : 1),
      samples_(samples),
      blocks_per_order_(
          round_up(divide_up(samples_, samples_per_block(negatives)), sampler_.regions())),
      own_(even_part(blocks(), group.rank(), group.size())) {}

EdgeSamples::Part EdgeSamples::part_of(std::size_t block) const {
  const std::size_t number = block / orders_;
  const bool upper = block % orders_ == 1;
  return {.samples = even_part(samples_, number, blocks_per_order_),
          .region = number / (blocks_per_order_ / sampler_.regions()),
          .first_row = upper ? nodes_ : 0,
          .tied = order_ != Order::kSecond && !upper};
}

void EdgeSamples::make_examples(ExampleBatch& batch, Random& random) const {
  const Part part = part_of(batch.task.block);
  const std::size_t count = part.samples.size();
  batch.tied = part.tied;
  batch.text.resize(count);
  batch.targets.resize(count);
  sampler_.draw(part.region, batch.text, batch.targets, random);

  // The kernel skips a step's centre, so a step lists its source twice: as input, and as centre.
  batch.inputs.resize(2 * count);
  batch.steps.resize(count);
  for (std::uint32_t i = 0; i < count; ++i) {
    const std::uint32_t at = 2 * i;
    batch.inputs[at] = batch.inputs[at + 1] = batch.text[i] + part.first_row;
    batch.steps[i] = {at, at + 1, at + 2, 0};
  }
  batch.text.clear();
}

std::optional<GpuLoader> EdgeSamples::gpu_loader(gpu::VectorJob& job, gpu::Memory& memory) const {
  job.source = gpu::Source::kEdges;
  job.owned = true;
  job.window = 0;
  std::vector<gpu::Block> regions(sampler_.regions());
  for (std::size_t i = 0; i < regions.size(); ++i) {
    regions[i].keys = memory.copy(sampler_.region(i).ends);
    regions[i].arcs = {memory.copy(sampler_.region(i).cells), sampler_.region(i).cells.size()};
  }
  const auto describe = [regions, this](std::size_t block, const GpuLoader::Stage&) {
    const Part part = part_of(block);
    gpu::Block described = regions[part.region];
    described.last = part.samples.size();
    described.origin = block % orders_ * samples_ + part.samples.first;
    described.first_row = part.first_row;
    described.tied = part.tied;
    return described;
  };
  return GpuLoader{0, describe};
}

}  // namespace firth
