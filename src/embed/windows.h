// Examples from running text: subsamples a block, and gives each word a window of random reach.
#pragma once

#include <vector>

#include "corpus/corpus.h"
#include "embed/examples.h"

namespace firth {

// The chance that an occurrence is kept, by word2vec.c's rule, for a word with `share` of the text.
double keep_probability(double share, double subsample);

class Windows final : public Examples {
 public:
  // The corpus must outlive this.
  Windows(const Corpus& corpus, const WordOptions& options);

  // Blocks are even slices of the text. They depend on nothing but its length and the options.
  std::size_t blocks() const override { return blocks_; }
  Share own_blocks() const override;

  // Every word of the block is a centre in this block alone; windows reach into the blocks on both
  // sides, but not across lines.
  void load(Plan& plan) const override;
  void arrange(Plan& plan, Random& random) const override;

 private:
  std::uint64_t boundary(std::size_t block) const;
  Share with_margins(std::size_t block) const;
  void add_rounds(std::uint32_t first, std::uint32_t centre, std::uint32_t last, Plan& plan) const;

  const EncodedText& text_;
  std::uint32_t window_;
  std::uint32_t most_inputs_;
  std::size_t blocks_;
  std::vector<std::uint32_t> keep_below_;  // Per word, out of 2^32.
};

}  // namespace firth
