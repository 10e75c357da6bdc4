#include "embed/examples/text_examples.h"

#include <numeric>
#include <utility>

namespace firth {

TextExamples::TextExamples(const Corpus& corpus, const Hyperparameters& hyper)
    : corpus_(corpus),
      windows_(corpus.frequencies, hyper),
      margin_(window_margin(hyper)),
      blocks_(divide_up(corpus.text.size(), block_length(hyper))) {}

std::uint64_t TextExamples::boundary(std::size_t block) const {
  return static_cast<std::uint64_t>(__uint128_t{corpus_.text.size()} * block / blocks_);
}

Range TextExamples::own_blocks() const {
  const EncodedText& text = corpus_.text;
  const auto first_from = [&](__uint128_t position) {
    return static_cast<std::uint64_t>((position * blocks_ + text.size() - 1) / text.size());
  };
  return {first_from(text.own().first), first_from(text.own().last)};
}

Range TextExamples::with_margins(std::size_t block) const {
  return {boundary(block) - std::min(margin_, boundary(block)),
          std::min(corpus_.text.size(), boundary(block + 1) + margin_)};
}

Range TextExamples::centres(std::size_t block) const {
  const std::uint64_t start = with_margins(block).first;
  return {boundary(block) - start, boundary(block + 1) - start};
}

bool TextExamples::has_examples(const Communicator& comm) const {
  return comm.all_reduce_sum(corpus_.text.count_filled_records()) < tokens();
}

void TextExamples::load(ExampleBatch& batch) const {
  const Range stretch = with_margins(batch.task.block);
  corpus_.text.read(stretch.first, stretch.last, batch.text);
}

void TextExamples::arrange(ExampleBatch& batch, Random& random) const {
  batch.inputs.swap(batch.text);
  windows_.arrange(batch, centres(batch.task.block), random);
}

// The text stays on the device if it leaves half of the room for everything else.
GpuLoader TextExamples::feed(gpu::VectorJob& /*job*/, gpu::Memory& memory) const {
  const EncodedText& text = corpus_.text;
  Id* const whole =
      memory.allocate<Id>(2 * text.size() * sizeof(Id) <= memory.bytes_left() ? text.size() : 0);
  if (Id* next = whole; whole != nullptr) {
    text.for_each_piece(
        [&](std::span<Id> ids) { memory.upload(std::exchange(next, next + ids.size()), ids); });
  }
  const auto describe = [whole, this](std::size_t block, const GpuLoader::Stage& stage) {
    const Range stretch = with_margins(block);
    std::vector<Id> ids;
    if (whole == nullptr) corpus_.text.read(stretch.first, stretch.last, ids);
    return gpu::Block{.keys = whole == nullptr ? stage(ids) : whole + stretch.first,
                      .size = stretch.size(),
                      .first = centres(block).first,
                      .last = centres(block).last,
                      .origin = stretch.first};
  };
  return {whole == nullptr ? divide_up(text.size(), blocks_) + 2 * margin_ : 0, describe};
}

DocumentExamples::DocumentExamples(const Corpus& corpus, const Hyperparameters& hyper,
                                   bool with_words, const Communicator& comm)
    : TextExamples(corpus, hyper), with_words_(with_words) {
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

void DocumentExamples::arrange(ExampleBatch& batch, Random& random) const {
  const Range own = centres(batch.task.block);
  const std::uint64_t first =
      records_before_[batch.task.block - own_blocks().first] -
      std::count(batch.text.begin(), batch.text.begin() + own.first, kEndOfRecord);
  const std::span<const Id> rows = std::span(corpus().document_rows).subspan(first);
  const std::size_t lines = std::ranges::count(batch.text, kEndOfRecord) + 1;
  std::vector<Id> documents(rows.begin(), rows.begin() + std::min(lines, rows.size()));
  for (Id& row : documents) row += with_words_ ? corpus().vocabulary.size() : 0;
  batch.inputs.swap(batch.text);
  windows().arrange(batch, own, documents, with_words_, random);
}

GpuLoader DocumentExamples::feed(gpu::VectorJob& job, gpu::Memory& memory) const {
  job.owned = true;
  if (!with_words_) job.window = 0;
  const Id* const rows = memory.copy(corpus().document_rows);
  const GpuLoader text = TextExamples::feed(job, memory);
  const auto describe = [text, rows, this](std::size_t block, const GpuLoader::Stage& stage) {
    gpu::Block described = text.describe(block, stage);
    described.documents = rows + records_before_[block];
    described.first_row = with_words_ ? corpus().vocabulary.size() : 0;
    return described;
  };
  return {text.most_staged, describe};
}

}  // namespace firth
