// Examples from encoded text. Every word of a block is a centre in this block alone; windows reach
// into the blocks on both sides, but not across lines.
#pragma once

#include "corpus/corpus.h"
#include "embed/examples/example_source.h"
#include "embed/examples/windows.h"

namespace firth {

// Skip-gram and CBOW (Mikolov et al., 2013). The corpus must outlive it.
class TextExamples : public ExampleSource {
 public:
  TextExamples(const Corpus& corpus, const Hyperparameters& hyper);

  // Blocks are even slices of the text. They depend on nothing but its length and the options.
  std::size_t blocks() const final { return blocks_; }
  Range own_blocks() const final;
  std::uint64_t tokens() const final { return corpus_.tokens(); }
  bool has_examples(const Communicator& comm) const override;

  void load(ExampleBatch& batch) const override;
  void arrange(ExampleBatch& batch, Random& random) const override;
  GpuLoader feed(gpu::VectorJob& job, gpu::Memory& memory) const override;

 protected:
  std::uint64_t boundary(std::size_t block) const;
  // Where the block lies within the text that `load` gives.
  Range centres(std::size_t block) const;
  const Corpus& corpus() const { return corpus_; }
  const Windows& windows() const { return windows_; }

 private:
  Range with_margins(std::size_t block) const;

  const Corpus& corpus_;
  Windows windows_;
  std::uint64_t margin_;
  std::size_t blocks_;
};

// Paragraph vectors (Le and Mikolov, 2014). The documents' rows follow those of the words, if the
// words are inputs too, as `context`. A rank's text must be whole records.
class DocumentExamples final : public TextExamples {
 public:
  DocumentExamples(const Corpus& corpus, const Hyperparameters& hyper, bool with_words,
                   const Communicator& comm);

  bool has_examples(const Communicator& /*comm*/) const override { return true; }
  void arrange(ExampleBatch& batch, Random& random) const override;
  GpuLoader feed(gpu::VectorJob& job, gpu::Memory& memory) const override;

 private:
  bool with_words_;
  std::vector<std::uint64_t> records_before_;  // Each of the rank's own blocks.
};

}  // namespace firth
