// Rows, and changes to rows, as they cross the network; and the rule that merges the changes.
#pragma once

#include <cstddef>
#include <span>

namespace firth {

// Rows start on a cache line and are padded to one. Serialized rows need only be aligned to 4
// bytes.
struct RowFormat {
  std::size_t columns = 0;  // The parameters.
  std::size_t state = 0;    // The columns after them, which are never damped.
  // If so, the parameters are a scale and a signed byte each, and the state is bfloat16; both
  // counts are then multiples of 16. If not, all are floats.
  bool compact = false;

  std::size_t bytes() const { return compact ? 4 + columns + 2 * state : 4 * (columns + state); }
};

// Packs the row less `base`, another serialized row, unless that is null.
void serialize_row(const RowFormat& format, const float* row, const char* base, char* serialized);
void deserialize_row(const RowFormat& format, const char* serialized, float* row);

// Adds the serialized changes to the row. When `damped`, their sum is scaled down as docs/store.md
// says: m ranks that all took the same step must not have it taken m times. `scratch` is another
// row.
void merge_changes(const RowFormat& format, std::span<const char* const> changes, bool damped,
                   float* row, float* scratch);

// The same, for changed copies of the row. The format's counts are multiples of 16.
void merge_copies(const RowFormat& format, std::span<const float* const> copies, float* row,
                  float* scratch);

}  // namespace firth
