// Vectors for new texts, on a GPU. Its draws differ from the host's, as another seed's would.
#pragma once

#include "corpus/documents.h"
#include "gpu/memory.h"
#include "kinds/docs/doc_inference.h"

namespace firth {

class GpuInference {
 public:
  // `documents` are all that will be inferred, and must outlive this.
  GpuInference(const DocInference& model, Documents documents, std::uint64_t seed,
               std::shared_ptr<gpu::Device> device);

  // The most documents that `infer` takes.
  std::size_t batch() const { return batch_; }
  // A row for each of the documents. It is zeros if there was nothing to learn from.
  Matrix<float> infer(Range which);

 private:
  // Copies rows without padding to the device, as `table`'s rows from `first` on.
  void upload_rows(float* table, std::size_t first, std::span<const float> rows) const;

  Documents documents_;
  std::size_t dim_;
  gpu::Memory memory_;
  gpu::VectorJob job_;
  std::size_t stride_;
  std::size_t warps_;
  std::size_t batch_;
  Id word_rows_;
  Id* words_ = nullptr;
  gpu::Block* blocks_ = nullptr;
};

}  // namespace firth
