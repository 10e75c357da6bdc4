#include "classify/labelled_blocks.h"

#include <algorithm>

namespace firth {
namespace {

constexpr std::uint64_t kLongestLabelledBlock = 16'384;
static_assert(kLongestLabelledBlock + kMostTextTokens + kMostLabelsOfText < EncodedText::kMargin);

// About 64 texts, or fewer if that would leave a small corpus with under a hundred blocks.
std::uint64_t labelled_block_length(const Corpus& corpus) {
  const std::uint64_t ids = corpus.text.size();
  return std::clamp<std::uint64_t>(
      std::min(ids / 100, 64 * ids / std::max<std::uint64_t>(corpus.records, 1)), 1,
      kLongestLabelledBlock);
}

}  // namespace

LabelledBlocks::LabelledBlocks(const Corpus& corpus)
    : text_(corpus.text),
      length_(labelled_block_length(corpus)),
      blocks_(divide_up(text_.size(), length_)) {
  if (corpus.records >= 200) stride_ = std::clamp<std::size_t>(corpus.records / 4000, 10, blocks_);
}

Range LabelledBlocks::own() const {
  return {divide_up(text_.own().first, length_), divide_up(text_.own().last, length_)};
}

void LabelledBlocks::load(std::size_t block, std::vector<Id>& ids) const {
  constexpr std::uint64_t kStep = 512;
  // A text starts after an end of record, so the ids are read from one position earlier.
  const std::uint64_t first = block * length_ - (block > 0 ? 1 : 0);
  const std::uint64_t last = std::min(text_.size(), (block + 1) * length_);
  text_.read(first, last, ids);
  if (block > 0) {
    const auto end = std::ranges::find(ids, kEndOfRecord);
    ids.erase(ids.begin(), end == ids.end() ? end : end + 1);
  }
  std::vector<Id> more;
  for (std::uint64_t at = last; !ids.empty() && ids.back() != kEndOfRecord && at < text_.size();
       at += kStep) {
    text_.read(at, std::min(text_.size(), at + kStep), more);
    const auto end = std::ranges::find(more, kEndOfRecord);
    ids.insert(ids.end(), more.begin(), end == more.end() ? end : end + 1);
  }
}

}  // namespace firth
