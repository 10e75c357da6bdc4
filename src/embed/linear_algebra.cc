#include "embed/linear_algebra.h"

#include <cmath>

#include "base/workers.h"

namespace firth {
namespace {

// Replaces the matrix by `scale` times itself, plus `shift` times the identity.
void scale_and_shift(Matrix<float>& matrix, double scale, double shift) {
  for (std::size_t row = 0; row < matrix.rows(); ++row) {
    for (float& value : matrix[row]) value *= static_cast<float>(scale);
    matrix[row][row] += static_cast<float>(shift);
  }
}

}  // namespace

Matrix<float> matrix_product(StridedMatrix left, const Matrix<float>& right, std::size_t threads) {
  constexpr std::size_t kLeastProductsPerTask = 1 << 22;
  const std::size_t rows_per_task =
      round_up(divide_up(kLeastProductsPerTask, right.rows() * right.width()), 16);
  Matrix<float> product(left.rows, right.width());
  for_each_index(divide_up(left.rows, rows_per_task), threads, [&](std::size_t task) {
    const Range rows = {task * rows_per_task, std::min(left.rows, (task + 1) * rows_per_task)};
    multiply_rows(left, right, rows, product);
  });
  return product;
}

// The coupled Newton-Schulz iteration, which needs nothing but products. With the matrix scaled so
// that its eigenvalues lie in (0, 1], each turn takes an eigenvalue x of inverse * root to
// x (3 - x)^2 / 4. The loop follows the smallest that there can be until it reaches 1.
SquareRoots square_roots(const Matrix<float>& matrix, std::size_t threads) {
  constexpr double kRidge = 1e-3;
  const std::size_t dim = matrix.rows();
  Matrix<float> root(dim, dim);
  Matrix<float> inverse(dim, dim);
  double trace = 0;
  for (std::size_t row = 0; row < dim; ++row) {
    std::ranges::copy(matrix[row], root[row].begin());
    inverse[row][row] = 1;
    trace += matrix[row][row];
  }
  const double ridge = kRidge * trace / static_cast<double>(dim);
  const double bound = trace + ridge;
  scale_and_shift(root, 1 / bound, ridge / bound);

  double least = kRidge / (static_cast<double>(dim) + kRidge);
  while (least < 1 - 1e-6) {
    Matrix<float> step = matrix_product(StridedMatrix::of(inverse), root, threads);
    scale_and_shift(step, -0.5, 1.5);
    root = matrix_product(StridedMatrix::of(root), step, threads);
    inverse = matrix_product(StridedMatrix::of(step), inverse, threads);
    least *= (3 - least) * (3 - least) / 4;
  }
  scale_and_shift(root, std::sqrt(bound), 0);
  scale_and_shift(inverse, 1 / std::sqrt(bound), 0);
  return {std::move(root), std::move(inverse)};
}

}  // namespace firth
