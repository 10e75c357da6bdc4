// What a table's caches and homes both need to know. round.h gives the order of their messages.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "cluster/message.h"
#include "firth/store.h"
#include "kernels/row_changes.h"
#include "store/layout.h"
#include "store/merge_schedule.h"

namespace firth {

enum class Operation : std::uint8_t { kPull, kPush, kSet };

// Does an operation on one row. `values` is read, and `result` written.
inline void apply(Operation operation, std::span<float> row, const float* values, float* result) {
  if (operation == Operation::kPull) {
    std::ranges::copy(row, result);
  } else if (operation == Operation::kSet) {
    std::copy_n(values, row.size(), row.begin());
  } else {
    for (std::size_t i = 0; i < row.size(); ++i) row[i] += values[i];
  }
}

inline RowFormat format_of(const TableOptions& table) {
  const auto sent = [&](std::size_t columns) {
    return table.compact ? padded<float>(columns) : columns;
  };
  return {sent(table.width - table.state_columns), sent(table.state_columns), table.compact};
}

// Keys with a serialized row each, on their way to one rank.
class RowBuffer {
 public:
  char* add(Key key, std::size_t row_bytes) {
    keys_.push_back(key);
    used_ += row_bytes;
    if (rows_.size() < used_) rows_.resize(used_ + used_ / 2);
    return &rows_[used_ - row_bytes];
  }

  void send(Writer& writer) {
    writer.list(keys_).list(std::span(rows_).first(used_));
    keys_.clear();
    used_ = 0;
  }

 private:
  std::vector<Key> keys_;
  std::vector<char> rows_;
  std::size_t used_ = 0;
};

template <class T>
void send_and_clear(Writer& writer, std::vector<T>& items) {
  writer.list(items);
  items.clear();
}

}  // namespace firth
