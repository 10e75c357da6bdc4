// Examples from random walks: DeepWalk (Perozzi, Al-Rfou and Skiena, 2014) and node2vec (Grover
// and Leskovec, 2016). Each block
// makes its own walks, anew in every epoch, and none is ever stored.
#pragma once

#include "corpus/corpus.h"
#include "embed/examples/example_source.h"
#include "embed/examples/windows.h"
#include "graph/walker.h"

namespace firth {

struct WalkSettings {
  std::uint64_t walks;  // From each node.
  std::size_t length;
  WalkBias bias;
  NodeAttributes attributes;
  // For an update: the part of `walks` that each node starts. If empty, each starts them all.
  std::span<const float> shares;
  // Whether a block's walks start in one community, so that a rank needs few of the rows.
  bool by_community = true;
};

// The corpus must outlive it.
class Walks final : public ExampleSource {
 public:
  Walks(const Corpus& corpus, const WalkSettings& settings, const Hyperparameters& hyper,
        const Group& group);

  std::size_t blocks() const override { return blocks_; }
  Range own_blocks() const override { return own_; }
  std::uint64_t tokens() const override { return starts_.size() * walks_ * length_; }
  void make_examples(ExampleBatch& batch, Random& random) const override;
  std::optional<GpuLoader> gpu_loader(gpu::VectorJob& job, gpu::Memory& memory) const override;

 private:
  Range walks_of(std::size_t block) const;
  Id start_of(std::uint64_t walk) const;

  const Graph& graph_;
  Walker walker_;
  Windows windows_;
  std::uint64_t walks_;  // From each of the starts.
  std::vector<Id> starts_;
  std::size_t length_;
  std::size_t per_block_;
  std::size_t blocks_;
  Range own_;
};

}  // namespace firth
