// Rows, and changes to rows, as they cross the network; and the rule that merges the changes.
#pragma once

#include <cstddef>
#include <span>

namespace firth {

// Rows start on a cache line and are padded to one. Serialized rows are aligned to 4 bytes.
struct RowFormat {
  std::size_t columns = 0;  // The parameters.
  std::size_t state = 0;    // The columns after them, which are never damped.
  // If so, the parameters are a scale and a signed byte each, and the state is bfloat16; both
  // counts are then multiples of 16. If not, all are floats.
  bool compact = false;

  std::size_t bytes() const { return compact ? 4 + columns + 2 * state : 4 * (columns + state); }
};

// Serializes the row or, given a serialized `base`, its difference from that.
void serialize_row(const RowFormat& format, const float* row, const char* base, char* serialized);
void deserialize_row(const RowFormat& format, const char* serialized, float* row);

// Serializes the row's difference from its base as `change`. The row then becomes the new base, and
// is rounded as that is, so that the two no longer differ.
void take_change(const RowFormat& format, float* row, char* base, char* change);
// Moves the row by as much as its base moves, which keeps their difference.
void rebase_row(const RowFormat& format, const char* old_base, const char* new_base, float* row);

// Adds the serialized changes to the row. When `damped`, their sum is scaled down as docs/store.md
// says: a step that m ranks all took must not be taken m times. `scratch` is a spare row.
void merge_changes(const RowFormat& format, std::span<const char* const> changes, bool damped,
                   float* row, float* scratch);

}  // namespace firth
