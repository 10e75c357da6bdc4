#include "base/alias_table.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace firth {

AliasTable::AliasTable(std::span<const double> weights) : cells_(weights.size()) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  std::vector<double> mass(weights.size());  // In units of one cell.
  std::vector<std::uint32_t> light;
  std::vector<std::uint32_t> heavy;
  for (std::uint32_t i = 0; i < weights.size(); ++i) {
    mass[i] = weights[i] / total * static_cast<double>(weights.size());
    cells_[i] = {.own_share = 0, .alias = i};  // A cell that is never paired is all its own.
    (mass[i] < 1 ? light : heavy).push_back(i);
  }
  while (!light.empty() && !heavy.empty()) {
    const std::uint32_t taker = light.back();
    const std::uint32_t giver = heavy.back();
    light.pop_back();
    cells_[taker] = {.own_share = static_cast<std::uint32_t>(mass[taker] * 0x1p32), .alias = giver};
    mass[giver] -= 1 - mass[taker];
    if (mass[giver] < 1) {
      heavy.pop_back();
      light.push_back(giver);
    }
  }
}

void AliasTable::draw(std::span<std::uint32_t> drawn, Random& random) const {
  const AliasCells table = view();
  std::array<std::uint64_t, 256> bits;
  for (std::size_t first = 0; first < drawn.size(); first += bits.size()) {
    const std::size_t count = std::min(bits.size(), drawn.size() - first);
    for (std::size_t i = 0; i < count; ++i) {
      bits[i] = random.next();
      __builtin_prefetch(&cells_[static_cast<std::size_t>(table.scaled(bits[i]) >> 64)]);
    }
    for (std::size_t i = 0; i < count; ++i) drawn[first + i] = table.resolve(bits[i]);
  }
}

}  // namespace firth
