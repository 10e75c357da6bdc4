#include "kinds/docs/gpu_inference.h"

#include <array>
#include <cmath>

#include "base/interruption.h"
#include "embed/gpu_job.h"

namespace firth {

constexpr std::size_t kDocumentsPerWarp = 8;  // In a batch, so that their lengths even out.

GpuInference::GpuInference(const DocInference& model, Documents documents, std::uint64_t seed,
                           std::shared_ptr<gpu::Device> device)
    : documents_(documents),
      dim_(model.hyper_.dim),
      memory_(std::move(device)),
      job_(make_gpu_job(model.hyper_, model.frequencies_, model.objective_, memory_)),
      stride_(job_.width * (job_.adagrad ? 2 : 1)),
      warps_(memory_.device().multiprocessors() * kVectorWarpsPerMultiprocessor),
      batch_(std::clamp<std::size_t>(documents.size(), 1, warps_ * kDocumentsPerWarp)),
      word_rows_(model.words_.size() / dim_) {
  std::size_t most_words = 0;
  for (std::size_t first = 0; first < documents.size(); first += batch_) {
    const std::size_t last = std::min(documents.size(), first + batch_);
    most_words = std::max(most_words, documents.offsets[last] - documents.offsets[first]);
  }
  job_.source = gpu::Source::kNewDocuments;
  job_.owned = true;
  if (!model.with_words_) job_.window = 0;
  job_.seed = seed;
  job_.epochs = model.hyper_.epochs;
  job_.first_rate = model.hyper_.rate_at(0);
  job_.last_rate = model.hyper_.rate_at(1);
  job_.input_rows = memory_.allocate<float>((word_rows_ + batch_) * stride_);
  job_.output_rows = memory_.allocate<float>(model.objective_.rows() * stride_);
  job_.blocks = blocks_ = memory_.allocate<gpu::Block>(batch_);
  job_.report = memory_.allocate<gpu::Report>(1);
  words_ = memory_.allocate<Id>(most_words);
  add_scratch(job_, warps_, memory_);
  memory_.check("use a smaller model or shorter documents");
  upload_rows(job_.input_rows, 0, model.words_);
  upload_rows(job_.output_rows, 0, model.outputs_);
  upload_rows(job_.output_rows, model.objective_.word_rows(), model.tree_);
}

void GpuInference::upload_rows(float* table, std::size_t first, std::span<const float> rows) const {
  const std::size_t at_once = divide_up(1 << 20, stride_);
  for (; !rows.empty(); first += at_once) {
    std::vector<float> padded_rows(std::min(at_once, rows.size() / dim_) * stride_);
    for (std::size_t at = 0; at < padded_rows.size(); at += stride_, rows = rows.subspan(dim_))
      std::ranges::copy(rows.first(dim_), &padded_rows[at]);
    memory_.upload(table + first * stride_, padded_rows);
  }
}

Matrix<float> GpuInference::infer(Range which) {
  const std::uint64_t start = documents_.offsets[which.first];
  std::vector<gpu::Block> blocks(which.size());
  for (Id i = 0; i < blocks.size(); ++i) {
    const std::size_t length = documents_[which.first + i].size();
    blocks[i] = {.keys = words_ + (documents_.offsets[which.first + i] - start),
                 .size = length,
                 .last = length,
                 .first_row = word_rows_ + i};
  }
  Matrix<float> vectors(blocks.size(), stride_);
  const std::span all(vectors.data(), blocks.size() * stride_);
  float* const on_device = job_.input_rows + word_rows_ * stride_;
  std::array<gpu::Report, 1> report;
  memory_.upload(words_, documents_.words.subspan(start, documents_.offsets[which.last] - start));
  memory_.upload(blocks_, blocks);
  memory_.upload(on_device, all);
  memory_.upload(job_.report, report);
  job_.block_count = blocks.size();
  memory_.device().launch(job_, std::min(warps_, blocks.size()));
  memory_.device().wait();
  Interruption::point();
  memory_.download(report, job_.report);
  if (std::isnan(report[0].loss)) fail_inference_diverged();
  memory_.download(all, on_device);
  return vectors;
}

}  // namespace firth
