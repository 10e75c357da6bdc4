// word2vec's examples, with each input word a bag, such as its own row and those of its n-grams.
#pragma once

#include <memory>

#include "embed/examples/text_examples.h"

namespace firth {

class BagExamples final : public TextBlocks {
 public:
  // `words` has a bag for each word of the corpus's vocabulary.
  BagExamples(const Corpus& corpus, const Hyperparameters& hyper, std::shared_ptr<const Bags> words)
      : TextBlocks(corpus, hyper), words_(std::move(words)) {}

  void make_examples(ExampleBatch& batch, Random& random) const override;

 private:
  std::shared_ptr<const Bags> words_;
};

}  // namespace firth
