#include "topics/count_table.h"

#include <limits>

#include "base/fail.h"

namespace firth {
namespace {

// One spare cell lets a kernel add to a new column before it empties the old one.
std::uint64_t sparse_cells(std::uint64_t sum, std::size_t width, RowLayout layout) {
  if (layout == RowLayout::kUnpadded) return std::min<std::uint64_t>(sum, width);
  return round_up(std::min<std::uint64_t>(sum + 1, width), SparseRows::kStep);
}

}  // namespace

RowLayout word_layout(bool sparse, std::span<const std::uint64_t> sums) {
  const auto fits = [](std::uint64_t sum) { return std::in_range<std::uint16_t>(sum); };
  return !sparse && std::ranges::all_of(sums, fits) ? RowLayout::kNarrow : word_layout(sparse);
}

std::uint64_t CountTable::row_bytes(std::uint64_t sum, std::size_t width, RowLayout layout) {
  if (layout == RowLayout::kDense) return padded<std::int32_t>(width) * sizeof(std::int32_t);
  if (layout == RowLayout::kNarrow) return padded<std::uint16_t>(width) * sizeof(std::uint16_t);
  return sizeof(SparseRows::Extent) +
         sparse_cells(sum, width, layout) * (sizeof(std::uint16_t) + sizeof(std::int32_t));
}

void CountTable::check_sums(std::span<const std::uint64_t> sums) {
  constexpr std::uint64_t kMost = std::numeric_limits<std::int32_t>::max() - 1;
  if (!sums.empty() && std::ranges::max(sums) > kMost)
    fail<DataError>("a topic model takes at most {} tokens of one word or document", kMost);
}

CountTable::CountTable(std::span<const std::uint64_t> sums, std::size_t width, RowLayout layout) {
  reshape(sums, width, layout);
}

void CountTable::reshape(std::span<const std::uint64_t> sums, std::size_t width, RowLayout layout) {
  check_sums(sums);
  layout_ = layout;
  if (layout == RowLayout::kNarrow) {
    if (narrow_.rows() < sums.size()) narrow_ = Matrix<std::uint16_t>(sums.size(), width);
    return;
  }
  if (layout == RowLayout::kDense) {
    if (dense_.rows() < sums.size()) dense_ = Matrix<std::int32_t>(sums.size(), width);
    return;
  }
  extents_.clear();
  extents_.reserve(sums.size());
  std::uint64_t cells = 0;
  for (const std::uint64_t sum : sums) {
    extents_.push_back({.first = cells, .length = 0});
    cells += sparse_cells(sum, width, layout);
  }
  if (cells <= columns_.width()) return;
  columns_ = Matrix<std::uint16_t>(1, cells);
  counts_ = Matrix<std::int32_t>(1, cells);
}

}  // namespace firth
