// The parameter store's table: rows of numbers that trainers reach only through leases.
//
// A trainer plans a block in keys, leases those keys, and hands the kernel what the lease gives it:
// a base, a stride and one slot for each key. Where a row lives is the store's business alone. With
// one rank every row is at home and its slot is its key, so a lease copies and locks nothing, and
// workers see each other's changes at once.
#pragma once

#include <algorithm>
#include <span>

#include "base/key_table.h"
#include "base/matrix.h"

namespace firth {

// Valid while the table and the keys that it was asked for are. Changes to the rows belong to the
// table by the time the lease is dropped.
template <class T>
struct Lease {
  T* base;
  std::size_t stride;
  std::span<const std::uint32_t> slots;  // Row `keys[i]` starts at `base + slots[i] * stride`.
};

template <class T>
class Table {
 public:
  // Rows start as zeros, on cache lines.
  Table(std::size_t rows, std::size_t width) : home_(rows, width) {}

  std::size_t rows() const { return home_.rows(); }
  std::size_t width() const { return home_.width(); }

  // Keys may repeat, and several workers may hold the same row.
  Lease<T> lease(std::span<const Id> keys) { return {home_.data(), home_.stride(), keys}; }

  // Copy part of a row out or in, for starting and saving a model. No lease may be held.
  void pull(Id key, std::size_t column, std::span<T> values) const {
    std::ranges::copy(home_[key].subspan(column, values.size()), values.begin());
  }
  void set(Id key, std::size_t column, std::span<const T> values) {
    std::ranges::copy(values, home_[key].subspan(column).begin());
  }

 private:
  Matrix<T> home_;
};

}  // namespace firth
