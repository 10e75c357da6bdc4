// Examples for word2vec (Mikolov et al., 2013): the words of a window predict its centre. Each
// token is a centre in one block. A window may reach into the blocks on both sides, but not across
// lines.
#pragma once

#include "corpus/corpus.h"
#include "embed/examples/example_source.h"
#include "embed/examples/windows.h"

namespace firth {

// Cuts the corpus's text into blocks and loads them, for any source of examples that reads text.
// The corpus must outlive it.
class TextBlocks : public ExampleSource {
 public:
  TextBlocks(const Corpus& corpus, const Hyperparameters& hyper);

  // Blocks are even slices of the text. They depend on nothing but its length and the options.
  std::size_t blocks() const final { return blocks_; }
  Range own_blocks() const final;
  std::uint64_t tokens() const final { return corpus_.tokens(); }
  bool has_examples(const Communicator& comm) const override;

  void load(ExampleBatch& batch) const override;

 protected:
  std::uint64_t boundary(std::size_t block) const;
  // Where the block lies within the text that `load` gives.
  Range centres(std::size_t block) const;
  // Brings the blocks to a GPU, which makes plain windows of them unless the job says otherwise.
  GpuLoader text_loader(gpu::Memory& memory) const;
  const Corpus& corpus() const { return corpus_; }
  const Windows& windows() const { return windows_; }

 private:
  Range with_margins(std::size_t block) const;

  const Corpus& corpus_;
  Windows windows_;
  std::uint64_t margin_;
  std::size_t blocks_;
};

class TextExamples final : public TextBlocks {
 public:
  using TextBlocks::TextBlocks;

  void make_examples(ExampleBatch& batch, Random& random) const override {
    batch.inputs.swap(batch.text);
    windows().make_examples(batch, centres(batch.task.block), random);
  }

  std::optional<GpuLoader> gpu_loader(gpu::VectorJob& /*job*/, gpu::Memory& memory) const override {
    return text_loader(memory);
  }
};

}  // namespace firth
