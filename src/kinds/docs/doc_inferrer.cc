#include "base/workers.h"
#include "kinds/docs/gpu_inference.h"
#include "model/vector_tables.h"

namespace firth {
namespace {

class DocInferrer final : public Inferrer {
 public:
  DocInferrer(const ModelFile& model, const InferOptions& options)
      : Inferrer(model, options, "dim", vector_table(model).width()),
        on_host_(model),
        seed_(options.seed),
        device_(options.device == Device::kCuda ? gpu::open_device() : nullptr) {}

  std::size_t begin(Documents all) override {
    return device_ ? on_gpu_.emplace(on_host_, all, seed_, device_).batch() : Inferrer::begin(all);
  }

  void infer(Documents all, std::size_t first, std::span<InferredRow> rows) override {
    if (on_gpu_) {
      const Matrix<float> vectors = on_gpu_->infer({first, first + rows.size()});
      for (std::size_t i = 0; i < rows.size(); ++i) rows[i].set_vector(vectors[i].first(width));
      return;
    }
    for_each_index(rows.size(), threads, [&](std::size_t i) {
      rows[i].set_vector(on_host_.infer(all[first + i], seed_));
    });
  }

 private:
  DocInference on_host_;
  std::uint64_t seed_;
  std::shared_ptr<gpu::Device> device_;
  std::optional<GpuInference> on_gpu_;
};

}  // namespace

std::unique_ptr<Inferrer> make_doc_inferrer(const ModelFile& model, const InferOptions& options) {
  return std::make_unique<DocInferrer>(model, options);
}

}  // namespace firth
