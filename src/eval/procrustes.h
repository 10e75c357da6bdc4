// The orthogonal Procrustes problem (Schönemann, 1966): the rotation that best maps some vectors
// onto others.
#pragma once

#include <vector>

#include "base/matrix.h"

namespace firth {

// `products` is the sum of a^T b over the pairs of row vectors, as `dim` rows of `dim` numbers.
// Returns the orthogonal R that brings the a R nearest to the b.
Matrix<float> best_rotation(std::span<const double> products, std::size_t dim);

// `to` = `from` times `rotation`.
void rotate(std::span<const float> from, const Matrix<float>& rotation, std::span<float> to);

}  // namespace firth
