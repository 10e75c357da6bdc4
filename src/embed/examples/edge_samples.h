// Examples from single edges: LINE (Tang et al., 2015). In the first order a node's vector predicts
// its neighbour's own vector, and in the second its output vector.
#pragma once

#include "embed/examples/example_source.h"
#include "firth/options.h"
#include "graph/arc_sampler.h"

namespace firth {

// With both orders, the input table has a row for each node in the first, and then in the second.
class EdgeSamples final : public ExampleSource {
 public:
  // `samples` is the number of edges drawn for each order in an epoch.
  EdgeSamples(const Graph& graph, Order order, std::uint64_t samples, std::size_t negatives,
              const Group& group);

  std::size_t blocks() const override { return orders_ * blocks_per_order_; }
  Range own_blocks() const override { return own_; }
  std::uint64_t tokens() const override { return orders_ * samples_; }
  void make_examples(ExampleBatch& batch, Random& random) const override;
  std::optional<GpuLoader> gpu_loader(gpu::VectorJob& job, gpu::Memory& memory) const override;

 private:
  struct Part {
    Range samples;  // Of its order.
    std::size_t region;
    Id first_row;
    bool tied;
  };

  Part part_of(std::size_t block) const;

  ArcSampler sampler_;
  Id nodes_;
  Order order_;
  std::size_t orders_;
  std::uint64_t samples_;
  std::size_t blocks_per_order_;
  Range own_;
};

}  // namespace firth
