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

  std::uint32_t draw(Random& random) const { return resolve(random.next()); }
  // The same draws, with their cache misses side by side.
  void draw(std::span<std::uint32_t> drawn, Random& random) const;

 private:
  struct Cell {
    std::uint32_t own_share;  // Out of 2^32.
    std::uint32_t alias;
  };

  // The product's high half picks the cell, and its low half is the coin.
  __uint128_t scaled(std::uint64_t bits) const { return __uint128_t{bits} * cells_.size(); }

  std::uint32_t resolve(std::uint64_t bits) const {
    const auto own = static_cast<std::uint32_t>(scaled(bits) >> 64);
    const Cell cell = cells_[own];
    const std::uint32_t stays =
        static_cast<std::uint32_t>(scaled(bits) >> 32) < cell.own_share ? ~0U : 0;
    return (own & stays) | (cell.alias & ~stays);  // A branch here would mispredict.
  }

  std::vector<Cell> cells_;
};

}  // namespace firth
