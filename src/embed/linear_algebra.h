// Products and roots of small dense matrices. No result depends on the number of threads.
#pragma once

#include "kernels/products.h"

namespace firth {

Matrix<float> matrix_product(StridedMatrix left, const Matrix<float>& right, std::size_t threads);

struct SquareRoots {
  Matrix<float> root;
  Matrix<float> inverse;  // Of the root.
};

// The matrix must be symmetric, positive semi-definite and not zero. A thousandth of its mean
// eigenvalue is added to its diagonal first, so it may be singular.
SquareRoots square_roots(const Matrix<float>& matrix, std::size_t threads);

}  // namespace firth
