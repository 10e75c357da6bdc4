// Examples from encoded text. Every word of a block is a centre in this block alone; windows reach
// into the blocks on both sides, but not across lines.
#pragma once

#include "corpus/corpus.h"
#include "embed/examples.h"
#include "embed/windows.h"

namespace firth {

// Skip-gram and CBOW (Mikolov et al., 2013). The corpus must outlive it.
class Passages : public Examples {
 public:
  Passages(const Corpus& corpus, const Recipe& recipe);

  // Blocks are even slices of the text. They depend on nothing but its length and the options.
  std::size_t blocks() const final { return blocks_; }
  Share own_blocks() const final;
  std::uint64_t tokens() const final { return corpus_.tokens(); }
  bool has_examples(const Channel& channel) const override;

  void load(Plan& plan) const override;
  void arrange(Plan& plan, Random& random) const override;
  Feed feed(gpu::VectorJob& job, gpu::Memory& memory) const override;

 protected:
  std::uint64_t boundary(std::size_t block) const;
  // Where the block lies within the text that `load` gives.
  Share centres(std::size_t block) const;
  const Corpus& corpus() const { return corpus_; }
  const Windows& windows() const { return windows_; }

 private:
  Share with_margins(std::size_t block) const;

  const Corpus& corpus_;
  Windows windows_;
  std::uint64_t margin_;
  std::size_t blocks_;
};

// Paragraph vectors (Le and Mikolov, 2014). The documents' rows follow those of the words, if the
// words are inputs too, as `context`. A rank's text must be whole records.
class Paragraphs final : public Passages {
 public:
  Paragraphs(const Corpus& corpus, const Recipe& recipe, bool context, const Channel& channel);

  bool has_examples(const Channel& /*channel*/) const override { return true; }
  void arrange(Plan& plan, Random& random) const override;
  Feed feed(gpu::VectorJob& job, gpu::Memory& memory) const override;

 private:
  bool context_;
  std::vector<std::uint64_t> records_before_;  // Each of the rank's own blocks.
};

}  // namespace firth
