// A view of an alias table, from which the host or a GPU can draw.
#pragma once

#include <cstdint>

#include "base/portable.h"

namespace firth {

struct AliasCells {
  struct Cell {
    std::uint32_t own_share;  // Out of 2^32.
    std::uint32_t alias;
  };

  const Cell* cells = nullptr;
  std::uint64_t size = 0;

  // The product's high half picks the cell, and its low half chooses between the cell and its
  // alias.
  FIRTH_PORTABLE __uint128_t scaled(std::uint64_t bits) const { return __uint128_t{bits} * size; }

  // Turns 64 random bits into a draw.
  FIRTH_PORTABLE std::uint32_t resolve(std::uint64_t bits) const {
    const auto own = static_cast<std::uint32_t>(scaled(bits) >> 64);
    const Cell cell = cells[own];
    const std::uint32_t stays =
        static_cast<std::uint32_t>(scaled(bits) >> 32) < cell.own_share ? ~0U : 0;
    return (own & stays) | (cell.alias & ~stays);  // A branch here would mispredict.
  }
};

}  // namespace firth
