// Draws from a fixed discrete distribution in constant time (Walker's method, Vose's set-up).
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/alias_cells.h"
#include "base/random.h"

namespace firth {

class AliasTable {
 public:
  AliasTable() = default;
  // The weights are finite and not negative, and at least one is positive.
  explicit AliasTable(std::span<const double> weights);

  std::uint32_t draw(Random& random) const { return view().resolve(random.next()); }
  // The same draws, with their cache misses side by side.
  void draw(std::span<std::uint32_t> drawn, Random& random) const;

  AliasCells view() const { return {cells_.data(), cells_.size()}; }

 private:
  std::vector<AliasCells::Cell> cells_;
};

}  // namespace firth
