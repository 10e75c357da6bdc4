// The changes that one block made to a table, for --deterministic. A block trains on private copies
// of its rows. Only the differences are kept, quantised as they are between ranks, so that the
// changes of many blocks fit in the cache until they are merged.
#pragma once

#include <vector>

#include "base/id.h"
#include "base/range.h"
#include "kernels/row_changes.h"
#include "kernels/window.h"

namespace firth {

// A table's rows are taken in groups of this many, one for each bit of a word.
inline constexpr std::size_t kRowsInGroup = 64;
inline constexpr std::size_t kMostMergedBlocks = 32;

struct BlockChanges {
  explicit BlockChanges(std::size_t table_rows)
      : used(divide_up(table_rows, kRowsInGroup)), used_before(used.size()) {}

  // The set of rows that the block uses, as a bitmap. A row's slot is its rank in that set.
  std::vector<std::uint64_t> used;
  std::vector<Slot> used_before;  // For each group, the number of used rows in earlier groups.
  std::vector<Id> rows;           // By slot.
  std::vector<char> serialized;   // The rows' changes, by slot.
};

// Starts a block: copies the distinct rows among `mentions` to `copies`, in ascending order, and
// gives each mention its slot there. The format is compact, here and below.
void copy_rows(const RowFormat& format, std::span<const Id> mentions, Rows table, Rows copies,
               std::span<Slot> slots, BlockChanges& block);

// Ends it: records how the copies differ from the table, which has not changed meanwhile.
void record_changes(const RowFormat& format, Rows table, Rows copies, BlockChanges& block);

// Adds the blocks' changes to the rows of these groups, damped as by `merge_changes`.
void merge_blocks(const RowFormat& format, std::span<const BlockChanges> blocks, Range groups,
                  Rows table);

}  // namespace firth
