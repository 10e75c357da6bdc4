#include "embed/examples/text_examples.h"

#include <numeric>
#include <utility>

namespace firth {

TextBlocks::TextBlocks(const Corpus& corpus, const Hyperparameters& hyper)
    : corpus_(corpus),
      windows_(corpus.frequencies, hyper),
      margin_(window_margin(hyper)),
      blocks_(divide_up(corpus.text.size(), block_length(hyper))) {}

std::uint64_t TextBlocks::boundary(std::size_t block) const {
  return static_cast<std::uint64_t>(__uint128_t{corpus_.text.size()} * block / blocks_);
}

Range TextBlocks::own_blocks() const {
  const EncodedText& text = corpus_.text;
  const auto first_from = [&](__uint128_t position) {
    return static_cast<std::uint64_t>((position * blocks_ + text.size() - 1) / text.size());
  };
  return {first_from(text.own().first), first_from(text.own().last)};
}

Range TextBlocks::with_margins(std::size_t block) const {
  return {boundary(block) - std::min(margin_, boundary(block)),
          std::min(corpus_.text.size(), boundary(block + 1) + margin_)};
}

Range TextBlocks::centres(std::size_t block) const {
  const std::uint64_t start = with_margins(block).first;
  return {boundary(block) - start, boundary(block + 1) - start};
}

bool TextBlocks::has_examples(const Communicator& comm) const {
  return comm.all_reduce_sum(corpus_.text.count_filled_records()) < tokens();
}

void TextBlocks::load(ExampleBatch& batch) const {
  const Range stretch = with_margins(batch.task.block);
  corpus_.text.read(stretch.first, stretch.last, batch.text);
}

// The text stays on the device if it leaves half of the room for everything else.
GpuLoader TextBlocks::text_loader(gpu::Memory& memory) const {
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
  return GpuLoader{whole == nullptr ? divide_up(text.size(), blocks_) + 2 * margin_ : 0, describe};
}

}  // namespace firth
