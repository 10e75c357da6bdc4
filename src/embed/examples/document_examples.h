// Examples for doc2vec, or paragraph vectors (Le and Mikolov, 2014): a document's row predicts its
// words, alone (DBOW) or `with_words`, beside the words of the window (DM).
#pragma once

#include "embed/examples/text_examples.h"

namespace firth {

// In the input table, the documents' rows follow those of the words, if it has any. A rank's text
// must be whole records.
class DocumentExamples final : public TextBlocks {
 public:
  DocumentExamples(const Corpus& corpus, const Hyperparameters& hyper, bool with_words,
                   const Communicator& comm);

  bool has_examples(const Communicator& /*comm*/) const override { return true; }
  void make_examples(ExampleBatch& batch, Random& random) const override;
  std::optional<GpuLoader> gpu_loader(gpu::VectorJob& job, gpu::Memory& memory) const override;

 private:
  bool with_words_;
  std::vector<std::uint64_t> records_before_;  // For each of the rank's own blocks.
};

}  // namespace firth
