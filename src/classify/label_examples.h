// A classifier's examples: a text's bag predicts its labels. Step i has bag i, and its labels are
// the targets at its positions among the inputs.
#pragma once

#include "classify/features.h"
#include "classify/labelled_blocks.h"
#include "embed/examples/example_source.h"

namespace firth {

// The corpus must outlive it, and so must the arrays that the space views.
class LabelExamples final : public ExampleSource {
 public:
  // The blocks that calibrate have no examples before the epoch `calibrated_from`.
  LabelExamples(const Corpus& corpus, const FeatureSpace& space, std::size_t calibrated_from,
                std::size_t threads)
      : corpus_(corpus),
        blocks_(corpus),
        space_(space),
        features_(space, corpus.vocabulary.keys, threads),
        calibrated_from_(calibrated_from) {}

  std::size_t blocks() const override { return blocks_.size(); }
  Range own_blocks() const override { return blocks_.own(); }
  std::uint64_t tokens() const override { return corpus_.tokens(); }

  void load(ExampleBatch& batch) const override;
  void make_examples(ExampleBatch& batch, Random& random) const override;

 private:
  const Corpus& corpus_;
  LabelledBlocks blocks_;
  FeatureSpace space_;
  TokenFeatures features_;
  std::size_t calibrated_from_;
};

}  // namespace firth
