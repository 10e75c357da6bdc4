#include "firth/docs.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "api/infer.h"
#include "embed/gpu_inference.h"

namespace firth {
namespace {

std::string vector_cells(std::span<const float> vector) {
  const bool empty = std::ranges::all_of(vector, [](float value) { return value == 0; });
  return fmt::format(",{:d},{}\n", empty, fmt::join(vector, ","));
}

}  // namespace

DocModel::DocModel(Model model)
    : VectorModel(std::move(model)), inference_(std::make_shared<const DocInference>(file())) {}

std::vector<float> DocModel::infer(std::string_view text, std::int64_t seed) const {
  return inference_->infer(encode_document(text, file().lexicon()), seed);
}

Account DocModel::infer_to(const std::vector<Path>& inputs, const Path& output,
                           const InferOptions& options, const Monitor& monitor) const {
  std::string header = "id,empty";
  for (std::size_t i = 0; i < dim(); ++i) header += fmt::format(",dim_{}", i);
  const auto device = options.device == Device::kCuda ? gpu::open_device() : nullptr;
  std::optional<GpuInference> on_gpu;
  Matrix<float> vectors;
  const auto make_inferrer = [&](Documents all) -> Inferrer {
    if (!device) {
      return {.cells = [&, all](std::size_t i) {
        return vector_cells(inference_->infer(all[i], options.seed));
      }};
    }
    const std::size_t batch = on_gpu.emplace(*inference_, all, options.seed, device).batch();
    return {batch, [&](Share which) { vectors = on_gpu->infer(which); },
            [&, batch](std::size_t i) { return vector_cells(vectors[i % batch].first(dim())); }};
  };
  return infer_table(file(), inputs, output, options, monitor, header + "\n", make_inferrer);
}

}  // namespace firth
