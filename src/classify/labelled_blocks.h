// Cuts a classifier's corpus into blocks of whole texts. A block has the texts that start within an
// even slice of the ids, so blocks depend on neither threads nor ranks.
#pragma once

#include "classify/labelled_corpus.h"

namespace firth {

// The corpus must outlive it. Threads may share it.
class LabelledBlocks {
 public:
  explicit LabelledBlocks(const Corpus& corpus);

  std::size_t size() const { return blocks_; }
  Range own() const;
  void load(std::size_t block, std::vector<Id>& ids) const;

  // A tenth of the blocks, up to about 4,000 texts, are kept from training until the probabilities
  // have been calibrated on them.
  bool calibrates(std::size_t block) const { return stride_ > 0 && block % stride_ == 0; }

 private:
  const EncodedText& text_;
  std::uint64_t length_;
  std::size_t blocks_;
  std::size_t stride_ = 0;  // 0 if there are too few texts to calibrate.
};

}  // namespace firth
