// Which rank is the home of a row.
//
// Keys mostly come in order of frequency. With P ranks, each run of P keys has one key on every
// rank. A hash rotates each run by a different amount, so that no rank always gets the most
// frequent.
#pragma once

#include <cstdint>

#include "base/matrix.h"
#include "firth/store.h"

namespace firth {

class Layout {
 public:
  explicit Layout(std::size_t ranks) : ranks_(static_cast<std::uint32_t>(ranks)) {}

  std::size_t ranks() const { return ranks_; }
  std::size_t rows_per_home(std::size_t rows) const { return divide_up(rows, ranks_); }

  // The row's place at its home.
  std::uint32_t index(Key key) const { return key / ranks_; }

  std::uint32_t home(Key key) const {
    const std::uint32_t rotated = key % ranks_ + rotation(index(key));
    return rotated >= ranks_ ? rotated - ranks_ : rotated;
  }

  // In the last run, it may lie past the table's end.
  std::uint64_t key(std::size_t home, std::uint32_t index) const {
    return std::uint64_t{index} * ranks_ + (home + ranks_ - rotation(index)) % ranks_;
  }

 private:
  std::uint32_t rotation(std::uint32_t run) const {
    return static_cast<std::uint32_t>(std::uint64_t{run * 0x9E3779B9U} * ranks_ >> 32);
  }

  std::uint32_t ranks_;
};

}  // namespace firth
