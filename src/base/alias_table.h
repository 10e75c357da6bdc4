// Draws from a fixed discrete distribution in constant time (Walker's method, Vose's set-up).
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/random.h"

namespace firth {

class AliasTable {
 public:
  AliasTable() = default;
  // The weights are finite and not negative, and at least one is positive.
  explicit AliasTable(std::span<const double> weights);

  std::uint32_t draw(Random& random) const {
    // The product's high half picks the cell, and its low half is the coin.
    const auto product = static_cast<__uint128_t>(random.next()) * cells_.size();
    const auto own = static_cast<std::uint32_t>(product >> 64);
    const Cell cell = cells_[own];
    const std::uint32_t stays =
        static_cast<std::uint32_t>(product >> 32) < cell.own_share ? ~0U : 0;
    return (own & stays) | (cell.alias & ~stays);  // A branch here would mispredict.
  }

 private:
  struct Cell {
    std::uint32_t own_share;  // Out of 2^32.
    std::uint32_t alias;
  };
  std::vector<Cell> cells_;
};

}  // namespace firth
