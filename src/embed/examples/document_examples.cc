#include "embed/examples/document_examples.h"

#include <algorithm>
#include <utility>

namespace firth {

DocumentExamples::DocumentExamples(const Corpus& corpus, const Hyperparameters& hyper,
                                   bool with_words, const Communicator& comm)
    : TextBlocks(corpus, hyper), with_words_(with_words) {
  std::uint64_t records = 0;
  std::uint64_t position = corpus.text.own().first;
  std::vector<Id> ids;
  const auto count_up_to = [&](std::uint64_t end) {
    corpus.text.read(std::exchange(position, end), end, ids);
    return records += std::ranges::count(ids, kEndOfRecord);
  };
  for (std::size_t block = own_blocks().first; block < own_blocks().last; ++block)
    records_before_.push_back(count_up_to(boundary(block)));

  const std::uint64_t earlier = comm.exclusive_scan(count_up_to(corpus.text.own().last));
  for (std::uint64_t& before : records_before_) before += earlier;
}

void DocumentExamples::make_examples(ExampleBatch& batch, Random& random) const {
  const Range own = centres(batch.task.block);
  const std::uint64_t first =
      records_before_[batch.task.block - own_blocks().first] -
      std::count(batch.text.begin(), batch.text.begin() + own.first, kEndOfRecord);
  const std::span<const Id> rows = std::span(corpus().document_rows).subspan(first);
  const std::size_t lines = std::ranges::count(batch.text, kEndOfRecord) + 1;
  std::vector<Id> documents(rows.begin(), rows.begin() + std::min(lines, rows.size()));
  for (Id& row : documents) row += with_words_ ? corpus().vocabulary.size() : 0;
  batch.inputs.swap(batch.text);
  windows().make_examples(batch, own, documents, with_words_, random);
}

std::optional<GpuLoader> DocumentExamples::gpu_loader(gpu::VectorJob& job,
                                                      gpu::Memory& memory) const {
  job.owned = true;
  if (!with_words_) job.window = 0;
  const Id* const rows = memory.copy(corpus().document_rows);
  const GpuLoader text = text_loader(memory);
  const auto describe = [text, rows, this](std::size_t block, const GpuLoader::Stage& stage) {
    gpu::Block described = text.describe(block, stage);
    described.documents = rows + records_before_[block];
    described.first_row = with_words_ ? corpus().vocabulary.size() : 0;
    return described;
  };
  return GpuLoader{text.most_staged, describe};
}

}  // namespace firth
