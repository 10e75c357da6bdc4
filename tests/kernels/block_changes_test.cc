#include "kernels/block_changes.h"

#include <set>

#include "base/matrix.h"
#include "kernels/targets.h"

namespace firth {
namespace {

FIRTH_ON_EVERY_TARGET(Blocks);

Rows rows_of(Matrix<float>& matrix) { return {matrix.data(), matrix.stride()}; }

// Row 0 is in every block, and most of the last rows are in one or none.
TEST_P(Blocks, AreMergedAsTheChangesOfRanksAre) {
  constexpr std::size_t kRows = 3 * kRowsInGroup + 5;
  constexpr std::size_t kWidth = 64;
  const RowFormat format{48, 16, true};
  const RowFormat exact{48, 16, false};
  Random random(1, Stream::kTest);
  Matrix<float> table(kRows, kWidth);
  Matrix<float> copies(kRows, kWidth);
  Matrix<float> expected(kRows + 1, kWidth);
  for (std::size_t row = 0; row < kRows; ++row) {
    for (float& value : table[row]) value = random.uniform();
    std::ranges::copy(table[row], expected[row].begin());
  }

  std::vector blocks(kMostMergedBlocks, BlockChanges(kRows));
  std::vector<std::vector<std::vector<float>>> changes(kRows);
  for (BlockChanges& block : blocks) {
    std::vector<Id> mentions = {0, 0};
    for (int i = 0; i < 12; ++i) mentions.push_back(random.below(1 + random.below(kRows)));
    if (&block == &blocks.back()) mentions.push_back(kRows - 1);
    std::vector<Slot> slots(mentions.size());
    copy_rows(format, mentions, rows_of(table), rows_of(copies), slots, block);
    ASSERT_TRUE(std::ranges::equal(block.rows, std::set(mentions.begin(), mentions.end())));
    for (std::size_t i = 0; i < mentions.size(); ++i)
      ASSERT_TRUE(std::ranges::equal(copies[slots[i]], table[mentions[i]]));

    for (Slot slot = 0; slot < block.rows.size(); ++slot) {
      std::vector<float>& change = changes[block.rows[slot]].emplace_back();
      for (float& value : copies[slot]) value += change.emplace_back(0.1F * random.uniform());
    }
    record_changes(format, rows_of(table), rows_of(copies), block);
  }
  merge_blocks(format, blocks, {0, 1}, rows_of(table));
  merge_blocks(format, blocks, {1, blocks[0].used.size()}, rows_of(table));

  for (std::size_t row = 0; row < kRows; ++row) {
    std::vector<const char*> serialized;
    for (const auto& change : changes[row])
      serialized.push_back(reinterpret_cast<const char*>(change.data()));
    merge_changes(exact, serialized, true, expected[row].data(), expected[kRows].data());
    for (std::size_t d = 0; d < kWidth; ++d)
      ASSERT_NEAR(table[row][d], expected[row][d], 0.0005 * changes[row].size()) << row;
  }
}

}  // namespace
}  // namespace firth
