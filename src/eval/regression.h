// Logistic regression with a penalty on the squared weights.
#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "base/matrix.h"

namespace firth {

// Minimises |w|^2 / 2 + ten times the loss over the given rows, by Newton's method with
// conjugate gradients (Lin, Weng and Keerthi, 2008). A sign is 1 or -1 for each of those rows.
std::vector<float> fit_logistic(const Matrix<float>& features, std::span<const std::size_t> rows,
                                std::span<const float> signs);

inline double sigmoid(double log_odds) { return 1 / (1 + std::exp(-log_odds)); }

// Both are padded as the rows of a matrix are.
float padded_dot(const float* a, std::span<const float> b);

}  // namespace firth
