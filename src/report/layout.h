// Places things in the plane so that near ones stay near, by t-SNE (van der Maaten and Hinton,
// 2008). Its time grows with the square of their number.
#pragma once

#include <array>
#include <vector>

#include "search/neighbours.h"

namespace firth {

inline constexpr std::size_t kLayoutNeighbours = 60;

// Takes each thing's nearest others, best first, with a similarity such as the cosine. Coordinates
// lie between 0 and 1.
std::vector<std::array<double, 2>> lay_out(const std::vector<std::vector<Match>>& nearest);

}  // namespace firth
