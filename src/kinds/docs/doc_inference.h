// Vectors for new texts: the steps of training, with every row but the document's frozen.
#pragma once

#include "embed/examples/windows.h"
#include "embed/logistic_objective.h"
#include "kinds/inference.h"
#include "model/model_file.h"

namespace firth {

[[noreturn]] void fail_inference_diverged();

// The model must outlive it. Threads may share it.
class DocInference {
 public:
  explicit DocInference(const ModelFile& model);

  // Zeros, if there is nothing to learn from.
  std::vector<float> infer(std::span<const Id> words, std::uint64_t seed) const;

 private:
  friend class GpuInference;

  DocInference(const ModelFile& model, const DocOptions& options);
  void run(const ExampleBatch& batch, double start, double end, Matrix<float>& rows) const;

  Hyperparameters hyper_;
  bool with_words_;
  std::span<const std::uint64_t> frequencies_;
  Windows windows_;
  LogisticObjective objective_;
  std::span<const float> words_;
  std::span<const float> outputs_;
  std::span<const float> tree_;
};

// For many documents, on all threads or on a GPU.
std::unique_ptr<Inferrer> make_doc_inferrer(const ModelFile& model, const InferOptions& options);

}  // namespace firth
