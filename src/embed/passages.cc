#include "embed/passages.h"

#include <numeric>
#include <utility>

namespace firth {

Passages::Passages(const Corpus& corpus, const Recipe& recipe)
    : corpus_(corpus),
      windows_(corpus.frequencies, recipe),
      margin_(window_margin(recipe)),
      blocks_(divide_up(corpus.text.size(), block_length(recipe))) {}

std::uint64_t Passages::boundary(std::size_t block) const {
  return static_cast<std::uint64_t>(__uint128_t{corpus_.text.size()} * block / blocks_);
}

Share Passages::own_blocks() const {
  const EncodedText& text = corpus_.text;
  const auto first_from = [&](__uint128_t position) {
    return static_cast<std::uint64_t>((position * blocks_ + text.size() - 1) / text.size());
  };
  return {first_from(text.own().first), first_from(text.own().last)};
}

Share Passages::with_margins(std::size_t block) const {
  return {boundary(block) - std::min(margin_, boundary(block)),
          std::min(corpus_.text.size(), boundary(block + 1) + margin_)};
}

Share Passages::centres(std::size_t block) const {
  const std::uint64_t start = with_margins(block).first;
  return {boundary(block) - start, boundary(block + 1) - start};
}

bool Passages::has_examples(const Channel& channel) const {
  return channel.sum(corpus_.text.count_filled_records()) < tokens();
}

void Passages::load(Plan& plan) const {
  const Share stretch = with_margins(plan.task.block);
  corpus_.text.read(stretch.first, stretch.last, plan.text);
}

void Passages::arrange(Plan& plan, Random& random) const {
  plan.inputs.swap(plan.text);
  windows_.arrange(plan, centres(plan.task.block), random);
}

// The text stays on the device if it leaves half of the room for everything else.
Feed Passages::feed(gpu::VectorJob& /*job*/, gpu::Memory& memory) const {
  const EncodedText& text = corpus_.text;
  Id* const whole =
      memory.allocate<Id>(2 * text.size() * sizeof(Id) <= memory.bytes_left() ? text.size() : 0);
  if (Id* next = whole; whole != nullptr) {
    text.for_each_piece(
        [&](std::span<Id> ids) { memory.upload(std::exchange(next, next + ids.size()), ids); });
  }
  const auto describe = [whole, this](std::size_t block, const Feed::Stage& stage) {
    const Share stretch = with_margins(block);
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

Paragraphs::Paragraphs(const Corpus& corpus, const Recipe& recipe, bool context,
                       const Channel& channel)
    : Passages(corpus, recipe), context_(context) {
  std::uint64_t records = 0;
  std::uint64_t position = corpus.text.own().first;
  std::vector<Id> ids;
  const auto count_up_to = [&](std::uint64_t end) {
    corpus.text.read(std::exchange(position, end), end, ids);
    return records += std::ranges::count(ids, kEndOfRecord);
  };
  for (std::size_t block = own_blocks().first; block < own_blocks().last; ++block)
    records_before_.push_back(count_up_to(boundary(block)));
  const std::vector<std::uint64_t> of_ranks = channel.gather(count_up_to(corpus.text.own().last));
  const std::uint64_t earlier = std::reduce(of_ranks.begin(), of_ranks.begin() + channel.rank());
  for (std::uint64_t& before : records_before_) before += earlier;
}

void Paragraphs::arrange(Plan& plan, Random& random) const {
  const Share own = centres(plan.task.block);
  const std::uint64_t first =
      records_before_[plan.task.block - own_blocks().first] -
      std::count(plan.text.begin(), plan.text.begin() + own.first, kEndOfRecord);
  const std::span<const Id> rows = std::span(corpus().document_rows).subspan(first);
  const std::size_t lines = std::ranges::count(plan.text, kEndOfRecord) + 1;
  std::vector<Id> documents(rows.begin(), rows.begin() + std::min(lines, rows.size()));
  for (Id& row : documents) row += context_ ? corpus().vocabulary.size() : 0;
  plan.inputs.swap(plan.text);
  windows().arrange(plan, own, documents, context_, random);
}

Feed Paragraphs::feed(gpu::VectorJob& job, gpu::Memory& memory) const {
  job.owned = true;
  if (!context_) job.window = 0;
  const Id* const rows = memory.copy(corpus().document_rows);
  const Feed text = Passages::feed(job, memory);
  const auto describe = [text, rows, this](std::size_t block, const Feed::Stage& stage) {
    gpu::Block described = text.describe(block, stage);
    described.documents = rows + records_before_[block];
    described.first_row = context_ ? corpus().vocabulary.size() : 0;
    return described;
  };
  return {text.most_staged, describe};
}

}  // namespace firth
